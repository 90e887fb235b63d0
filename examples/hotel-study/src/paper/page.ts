import { TwosidedError } from "@twosided/core-math";
import { renderPage, type Block, type Page } from "@twosided/report";
import { layOutReport } from "@twosided/study/internal";
import type { StudyResults } from "../study";
import { chartOf, doubts, figure } from "./blocks";
import { demandTables } from "./demand-table";
import { platformBlocks, rankersTable } from "./ranking-blocks";
import { costChart, costTables } from "./supply-blocks";
import { welfareBlocks } from "./welfare-blocks";

function accountsBlocks({ positionEffects }: StudyResults): Block[] {
  if (!positionEffects) return ["The log has too few searches in random order."];
  const { test } = positionEffects;
  if (!test.weight) return [`Search cost cannot be told from beliefs here. ${test.reason}`];
  return [
    `Kaye finds that both search cost and beliefs drive position effects. Here the weight on what a rank signals is ${figure(test.weight.estimate, 2)}, with a standard error of ${figure(test.weight.stdError, 2)}. Search cost alone would give 0, and cost with beliefs 1.`,
    ...doubts(test),
  ];
}

export function layOutPaper(results: StudyResults): Page {
  if (!results.paper) {
    const problem = 'Kaye\'s tables need a study that was run with the option "paper".';
    throw new TwosidedError("invalid-option", problem);
  }
  const report = layOutReport(results);
  const { data, demand, platform, costs, costCurve, rankers } = results;
  const sections: Record<string, Block[]> = {
    "How to read this": [
      results.finding[0],
      `Our estimates are from ${data.source}, with ${figure(data.searches, 0)} searches. Kaye's are from his slides, "The Personalization Paradox" (Toulouse, 9 January 2025). We worked from their text, and not from his paper or code. So the knots of splines, the rankers' features and the axes of each figure are our own choices.`,
      "An estimate is weak if the data or the method do not support it, and unidentified if they give no number. The study's own report, report.html, has every check.",
    ],
    "Table 5: counterfactuals": welfareBlocks(results.welfare),
    "Slot affects demand even in random order": [
      ...chartOf(report, "position-effects"),
      ...accountsBlocks(results),
    ],
    "Table 7.2: demand parameter estimates": [...doubts(demand), ...demandTables(results)],
    "Observed and predicted outcomes by slot": [
      ...chartOf(report, "clicks-by-slot"),
      ...chartOf(report, "purchases-by-slot"),
    ],
    "Platform results": [...doubts(platform), ...platformBlocks(results)],
    "Platform model: sequential logit": chartOf(report, "slot-coefficients"),
    "Distribution of marginal costs": [...doubts(costs), costChart(results)],
    "Table 7.5: supply-side regressions": [...doubts(costCurve), ...costTables(results)],
    "Table 2: the new rankers": [...doubts(rankers), rankersTable(results)],
  };
  return {
    title: "Our estimates beside Kaye's",
    sections: Object.entries(sections)
      .filter(([, blocks]) => blocks.length > 0)
      .map(([heading, blocks]) => ({ heading, blocks })),
  };
}

/** The tables and figures of Kaye's slides, with his numbers beside those of a study run with `paper`. */
export function renderPaper(results: StudyResults): string {
  return renderPage(layOutPaper(results));
}
