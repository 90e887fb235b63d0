import { formatNumber, formatTable, renderPage, type Section } from "@twosided/report";
import { AUDITED, type AuditRow } from "./audits";
import { LEARNED_LIMIT } from "./fairness";
import type { RegretRow } from "./regret";
import type { Study } from "./study";

function finalRegret({ regret, options }: Study): RegretRow[] {
  return regret.filter(({ customers }) => customers === options.customers);
}

const POLICIES = [
  "Default is privatePricing, which adds noise to what it learns from each batch of customers.",
  "Objective perturbation adds noise to the likelihood that it maximises.",
  "Noisy inputs adds noise to each customer's data before it learns from them.",
  "Local has each customer add her own noise, so that not even the seller sees her data.",
  "Optimistic and Thompson are not private, and show what learning costs without noise.",
];

/** What privacy costs at ε = 1, what the audit refutes, and what fairness costs. */
function describeFinding(study: Study): string[] {
  const final = finalRegret(study).sort((a, b) => a.regret - b.regret);
  const [own, rival, open] = [
    ({ policy, epsilon }: RegretRow) => epsilon === 1 && policy === "Default",
    ({ policy, epsilon }: RegretRow) => epsilon === 1 && policy !== "Default",
    ({ epsilon }: RegretRow) => epsilon === null,
  ].map((test) => final.filter(test)[0]);
  const amount = ({ regret }: RegretRow): string => formatNumber(Number(regret.toPrecision(3)));
  const refuted = new Set(
    study.audits.filter((row) => boundOf(row) > AUDITED.epsilon).map(({ policy }) => `"${policy}"`),
  );
  const limited = study.costs.filter(({ limit }) => limit === LEARNED_LIMIT);
  return [
    `At ε = 1, the default policy loses ${amount(own)} in revenue to perfect pricing over ${formatNumber(study.options.customers)} customers, against ${amount(open)} for the best policy without privacy.`,
    `The best other private policy, "${rival.policy}", loses ${amount(rival)}. These are means over runs (${study.options.replicates}) with no intervals, so a small gap decides nothing.`,
    `The audit refutes ε = ${AUDITED.epsilon} for ${refuted.size > 0 ? [...refuted].join(" and ") : "no policy"}. Two policies break that promise on purpose, to show what the audit can catch: "Default, half the noise" and "Optimistic, not private".`,
    ...limited.map(
      ({ kind, revenueLost }) =>
        `A limit of ${LEARNED_LIMIT} on the ${kind.toLowerCase()} costs ${formatNumber(revenueLost, 1)}% of revenue, in the simulated market.`,
    ),
  ];
}

function boundOf({ gaussianEpsilonLowerBound, epsilonLowerBound }: AuditRow): number {
  return gaussianEpsilonLowerBound ?? epsilonLowerBound;
}

function findingSection(study: Study): Section {
  const [lead, ...rest] = describeFinding(study);
  return {
    heading: "Finding",
    blocks: [
      { lead },
      { list: rest },
      {
        topic: "Labels",
        text: "ε is the privacy budget: the smaller it is, the less prices reveal about any one customer. The policies are these.",
      },
      { list: POLICIES },
    ],
  };
}

function regretSection(study: Study): Section {
  const { customers, replicates, sales } = study.options;
  const final = finalRegret(study);
  const epsilons = [...new Set(final.flatMap(({ epsilon }) => epsilon ?? []))];
  const lines = {
    kind: "line",
    y: "regret",
    series: "policy",
    yLabel: "Regret",
    logX: true,
    logY: true,
  } as const;
  return {
    heading: "What privacy costs",
    blocks: [
      `Regret is the expected revenue lost against the best price for each customer; each line is a mean over runs (${replicates}). ${sales ? "Demand is fitted to the sales file, and prices stay within its range." : "Demand is simulated: a customer buys with probability logistic(2 + 1.5x + y − (6 − 2x)p)."}`,
      {
        ...lines,
        chart: study.regret.filter(
          (row) => (row.epsilon ?? 1) === 1 && row.customers >= 50 && row.regret > 0,
        ),
        x: "customers",
        xLabel: "Customers",
        caption: "Regret as customers arrive, at ε = 1.",
      },
      {
        ...lines,
        chart: final.flatMap((row) =>
          row.epsilon ? [row] : epsilons.map((epsilon) => ({ ...row, epsilon })),
        ),
        x: "epsilon",
        xLabel: "ε",
        caption: `Regret after ${customers.toLocaleString("en")} customers. A smaller ε is more private.`,
      },
    ],
  };
}

function auditSection({ audits, options }: Study): Section {
  return {
    heading: "The audit",
    blocks: [
      `An attacker poses as customers before and after one person, to learn her purchase or her profile. It also tries a late outcome, a crash and a refused context on the default. From ${options.trials} runs of each case comes a 95% lower bound on ε: the sharper Gaussian one for the default and for noisy inputs. A bound beyond the promised ε = ${AUDITED.epsilon} refutes the promise; one below it does not prove it.`,
      {
        chart: audits.map((row) => ({ ...row, epsilonLowerBound: boundOf(row) })),
        kind: "dot",
        x: "epsilonLowerBound",
        y: "policy",
        series: "secret",
        xLabel: "Lower bound on ε",
        reference: AUDITED.epsilon,
        caption:
          "Each dot is one attack, coloured by the secret that it seeks. A dot to the right of the grey line refutes the promise.",
      },
    ],
  };
}

function fairnessSection({ costs, gaps }: Study): Section {
  return {
    heading: "What fairness costs",
    blocks: [
      "Two simulated groups differ in their mix of five levels of income. The demand gap is the difference between their chances of buying. The price gap is the difference in price between two neighbouring levels.",
      {
        chart: costs,
        kind: "line",
        x: "limit",
        y: "revenueLost",
        series: "kind",
        xLabel: "Limit",
        yLabel: "% of revenue lost",
        caption: "The cost of each limit when demand is known.",
      },
      {
        chart: gaps.map((row) => ({
          ...row,
          learner: row.learner === "ucb" ? "Optimistic learner" : "Thompson learner",
        })),
        kind: "line",
        x: "customers",
        y: "demandGap",
        series: "learner",
        logX: true,
        reference: LEARNED_LIMIT,
        xLabel: "Customers",
        yLabel: "True demand gap",
        caption: `The true gap while demand is being learned. The grey line is the limit of ${LEARNED_LIMIT}, which a learner can keep only for the demand that it has estimated.`,
      },
    ],
  };
}

function fitSection({ fits }: Study): Section {
  const columns = [
    { key: "fit", label: "Fit" },
    { key: "term", label: "Term" },
    { key: "estimate", label: "Estimate", digits: 4 },
    { key: "stdError", label: "Standard error", digits: 4 },
    { key: "settled", label: "Settled" },
  ];
  return {
    heading: "Demand in the sales file",
    blocks: [
      "The private fits show what the noise costs. They are seeded and take their bounds from the data, so this page is not itself private. A fit that has not settled had too few customers for its budget.",
      { table: fits, columns, caption: "The coefficients of the chance of a purchase." },
    ],
  };
}

export function renderReport(study: Study): string {
  const fit = study.fits.length > 0 ? [fitSection(study)] : [];
  return renderPage({
    title: "Private and fair pricing",
    sections: [
      findingSection(study),
      ...fit,
      regretSection(study),
      auditSection(study),
      fairnessSection(study),
    ],
  });
}

export function renderText(study: Study): string {
  return [finalRegret(study), study.audits]
    .map((rows) => formatTable(rows, { format: "text" }))
    .join("\n\n");
}
