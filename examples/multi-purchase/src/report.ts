import type { PurchaseFit } from "@twosided/multi-purchase-ranking";
import { renderPage, type Section } from "@twosided/report";
import type { RegretRow } from "./study";

export interface Results {
  rounds: number;
  replicates: number;
  regret: RegretRow[];
  fit?: PurchaseFit;
}

function regretSection(heading: string, { regret, rounds }: Results): Section {
  const rows = regret.filter(({ shop }) => shop === heading);
  const axes = { x: "round", y: "regret", xLabel: "Consumers", yLabel: "Cumulative regret" };
  const columns = ["learner", "regret", "lower", "upper"].map((key) => ({ key, digits: 1 }));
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
      },
      { table: rows.filter(({ round }) => round === rounds), columns },
    ],
  };
}

export function renderReport(results: Results): string {
  const { rounds, replicates, regret, fit } = results;
  const method = [
    `Regret is the expected revenue lost to the best list, summed over ${rounds.toLocaleString("en")} consumers. Lines are means of ${replicates} runs, and bands are 95% intervals on the log scale.`,
    "adaptiveRanking has nothing to tune. Each other learner has the best of three values of its main setting, chosen on two other seeds.",
  ];
  const shops = [...new Set(regret.map(({ shop }) => shop))];
  const sections = [
    { heading: "Method", blocks: method },
    ...shops.map((shop) => regretSection(shop, results)),
  ];
  if (fit) {
    const note = `The hotels' model was fitted to ${fit.visits} searches in random order (Expedia, ICDM 2013), given that each has a click. A click stands for a purchase, and earns the hotel's price in hundreds of dollars. Such a log says little about s, which is held at the paper's value.${fit.converged ? "" : " The fit did not converge."}`;
    sections.push({
      heading: "The fit to Expedia clicks",
      blocks: [note, { table: fit.coefficients }],
    });
  }
  return renderPage({ title: "Ranking for consumers who buy several products", sections });
}
