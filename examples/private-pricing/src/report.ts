import { formatTable, renderPage, type Section } from "@twosided/report";
import { AUDITED } from "./audits";
import { LEARNED_LIMIT } from "./fairness";
import type { RegretRow } from "./regret";
import type { Study } from "./study";

function finalRegret({ regret, options }: Study): RegretRow[] {
  return regret.filter(({ customers }) => customers === options.customers);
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
        chart: audits.map(({ policy, secret, ...bounds }) => ({
          policy,
          secret,
          epsilonLowerBound: bounds.gaussianEpsilonLowerBound ?? bounds.epsilonLowerBound,
        })),
        kind: "dot",
        x: "epsilonLowerBound",
        y: "policy",
        series: "secret",
        xLabel: "Lower bound on ε",
        reference: AUDITED.epsilon,
      },
    ],
  };
}

function fairnessSection({ costs, gaps }: Study): Section {
  return {
    heading: "What fairness costs",
    blocks: [
      "Two simulated groups differ in their mix of five levels of income.",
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
        chart: gaps,
        kind: "line",
        x: "customers",
        y: "demandGap",
        series: "learner",
        logX: true,
        reference: LEARNED_LIMIT,
        xLabel: "Customers",
        yLabel: "True demand gap",
        caption: `While demand is being learned, the true gap strays from the limit of ${LEARNED_LIMIT}.`,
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
      { table: fits, columns },
    ],
  };
}

export function renderReport(study: Study): string {
  const fit = study.fits.length > 0 ? [fitSection(study)] : [];
  return renderPage({
    title: "Private and fair pricing",
    sections: [...fit, regretSection(study), auditSection(study), fairnessSection(study)],
  });
}

export function renderText(study: Study): string {
  return [finalRegret(study), study.audits]
    .map((rows) => formatTable(rows, { format: "text" }))
    .join("\n\n");
}
