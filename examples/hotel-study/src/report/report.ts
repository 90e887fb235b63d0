import { renderPage, type Page, type Section } from "@twosided/report";
import { renderText as renderResults, type ExportOptions } from "@twosided/study";
import { exportPage, layOutReport } from "@twosided/study/internal";
import { layOutPaper } from "../paper/page";
import type { StudyResults } from "../study";
import { CALIBRATED } from "./finding";
import { studySections } from "./study-sections";
import { describeWhy, whySections } from "./why";

const CALIBRATED_FIGURE = "Simulated, and calibrated to Kaye's result: no evidence for it.";

const CHANGES = "Changes are fractions of the baseline's revenue.";
const CAPTIONS = {
  "price-tuning": `The ranker made alpha times as sensitive to price. ${CHANGES}`,
  transparency: `With and without fees shown on the list. ${CHANGES}`,
  "co-ranking": `With substitutes listed together or apart. ${CHANGES}`,
  "paradox-map": `Consumer surplus by ranker and weight on price. ${CHANGES}`,
  "paradox-boundary": "The weights on price at which the change in surplus changes sign.",
  "surplus-parts": "What each ranker adds to the one before it, as gains to consumers in money.",
  "price-parts": "The parts of the change in price, as fractions of the mean price.",
};

function furtherSections(results: StudyResults): Section[] {
  return [...whySections(results), ...studySections(results.studies, results.data.words)];
}

/** A table or a chart can be shown on its own, so each says that its market is calibrated. */
function markCalibrated({ heading, blocks }: Section): Section {
  return {
    heading,
    blocks: blocks.map((block) =>
      typeof block === "string" || !("table" in block || "chart" in block)
        ? block
        : {
            ...block,
            caption: [block.caption?.replace(/\.?$/, "."), CALIBRATED_FIGURE].join(" ").trim(),
          },
    ),
  };
}

function layOutStudy(results: StudyResults): Page {
  const { sections } = layOutReport(results, furtherSections(results), {
    subject: "the most personalised ranking",
    why: describeWhy(results),
    simulated: results.isCalibrated && CALIBRATED,
  });
  return {
    title: `Who gains from personalised ${results.data.words.product[0]} rankings?`,
    sections: results.isCalibrated ? sections.map(markCalibrated) : sections,
  };
}

/** The whole study as one self-contained page. */
export function renderReport(results: StudyResults): string {
  return renderPage(layOutStudy(results));
}

/** The welfare tables and the finding, for a terminal. */
export function renderText(results: StudyResults): string {
  return renderResults(results, furtherSections(results));
}

/**
 * The results as files, by name: tidy rows with every digit as CSV, the report's tables as LaTeX,
 * and its charts as SVG.
 */
export function exportResults(
  results: StudyResults,
  options?: ExportOptions,
): Record<string, string> {
  const { priceTuning, transparency, coRanking, paradoxMap } = results.studies;
  const rowsOf = (study?: object): object[] | undefined => (study as { rows?: object[] })?.rows;
  const tables = {
    "price-tuning": rowsOf(priceTuning),
    transparency: rowsOf(transparency),
    "co-ranking": rowsOf(coRanking),
    "paradox-map": rowsOf(paradoxMap),
    "paradox-boundary": paradoxMap?.boundary,
    "surplus-parts": results.why?.surplus,
    "price-parts": results.why?.prices,
  };
  const page = layOutStudy(results);
  if (results.paper) page.sections.push(...layOutPaper(results).sections);
  return {
    ...exportPage(results, page, tables, options, CAPTIONS),
    ...(results.isCalibrated &&
      options?.formats?.length !== 0 && { "calibrated.txt": `${CALIBRATED}\n` }),
  };
}
