import type { PurchaseFit } from "@twosided/multi-purchase-ranking";
import { formatNumber, renderPage, withStatus, type Section } from "@twosided/report";
import type { RegretRow } from "./study";

export interface Results {
  rounds: number;
  replicates: number;
  regret: RegretRow[];
  fit?: PurchaseFit;
}

const OURS = "adaptiveRanking";

const LEARNERS = [
  "adaptiveRanking is this library's default learner.",
  "MPB-UCB is that of Xu et al. (2022). It ranks as if each unknown were as good as the data allow.",
  "Single Purchase assumes that a consumer leaves after one purchase, and Keep Viewing that a purchase never makes her leave.",
  "Explore-then-exploit A and B first show every product enough to measure it, and then rank by what they found.",
];
const SHOPS =
  "In a shop's name, s is the chance that a consumer is willing to buy again after a purchase. In the contextual shop, the chances depend on who she is.";

/** Sets the default against its strongest rival in each shop. A gap is clear if their intervals do not meet. */
function describeFinding({ regret, rounds }: Results): { lead: string; shops: string[] } {
  const final = regret.filter(({ round }) => round === rounds);
  const duels = final
    .filter(({ learner }) => learner === OURS)
    .map((own) => {
      const [rival] = final
        .filter(({ shop, learner }) => shop === own.shop && learner !== OURS)
        .sort((a, b) => a.regret - b.regret);
      return {
        own,
        rival,
        sign: Number(own.upper < rival.lower) - Number(own.lower > rival.upper),
      };
    });
  const [wins, losses] = [1, -1].map(
    (wanted) => duels.filter(({ sign }) => sign === wanted).length,
  );
  return {
    lead: `Over ${formatNumber(rounds)} consumers, ${OURS} clearly loses less revenue than its strongest rival in ${wins} of ${duels.length} shops, and clearly more in ${losses}.`,
    shops: duels.map(
      ({ own, rival, sign }) =>
        `${own.shop}: a regret of ${formatNumber(own.regret, 1)}, against ${formatNumber(rival.regret, 1)} for ${rival.learner}.${sign === 0 ? " Their intervals overlap." : ""}`,
    ),
  };
}

function regretSection(heading: string, { regret, rounds }: Results): Section {
  const rows = regret.filter(({ shop }) => shop === heading);
  const axes = { x: "round", y: "regret", xLabel: "Consumers", yLabel: "Cumulative regret" };
  const labels = { learner: "Learner", regret: "Regret", lower: "95% from", upper: "to" };
  const columns = Object.entries(labels).map(([key, label]) => ({ key, label, digits: 1 }));
  return {
    heading,
    blocks: [
      {
        chart: rows,
        kind: "line",
        ...axes,
        series: "learner",
        lower: "lower",
        upper: "upper",
        logY: true,
        caption:
          "Regret as consumers arrive, on a log scale. Lower is better. Bands are 95% intervals.",
      },
      {
        table: rows.filter(({ round }) => round === rounds),
        columns,
        caption: `Regret after ${formatNumber(rounds)} consumers.`,
      },
    ],
  };
}

export function renderReport(results: Results): string {
  const { rounds, replicates, regret, fit } = results;
  const measure = `Regret is the expected revenue lost to the best list, summed over ${rounds.toLocaleString("en")} consumers. Lines are means of ${replicates} runs, and bands are 95% intervals on the log scale.`;
  const tuning =
    "adaptiveRanking has nothing to tune. Each other learner has the best of three values of its main setting, chosen on two other seeds.";
  const shops = [...new Set(regret.map(({ shop }) => shop))];
  const finding = describeFinding(results);
  const sections: Section[] = [
    {
      heading: "Finding",
      blocks: [{ lead: finding.lead }, measure, { list: finding.shops }, SHOPS],
    },
    { heading: "The learners", blocks: [{ list: LEARNERS }, tuning] },
    ...shops.map((shop) => regretSection(shop, results)),
  ];
  if (fit) {
    const note = `The hotels' model was fitted to ${fit.visits} searches in random order (Expedia, ICDM 2013), given that each has a click. A click stands for a purchase, and earns the hotel's price in hundreds of dollars. Such a log says little about s, which is held at the paper's value.${fit.converged ? "" : " The fit did not converge."}`;
    sections.push({
      heading: "The fit to Expedia clicks",
      blocks: [
        note,
        ...withStatus(
          [
            {
              table: fit.coefficients,
              columns: [
                { key: "term", label: "Term" },
                { key: "estimate", label: "Estimate" },
                { key: "stdError", label: "Standard error" },
              ],
              caption: "The fitted model of a click.",
            },
          ],
          fit.converged ? "ok" : "weak",
        ),
      ],
    });
  }
  return renderPage({ title: "Ranking for consumers who buy several products", sections });
}
