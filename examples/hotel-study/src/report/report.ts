import { renderPage, type Page } from "@twosided/report";
import { renderText as renderResults, type ExportOptions } from "@twosided/study";
import { exportPage, layOutReport } from "@twosided/study/internal";
import { layOutPaper } from "../paper/page";
import type { StudyResults } from "../study";
import { studySections } from "./study-sections";

function layOutStudy(results: StudyResults): Page {
  const { words } = results.data;
  return {
    ...layOutReport(results, studySections(results.studies, words)),
    title: `Who gains from personalised ${words.product[0]} rankings?`,
  };
}

/** The whole study as one self-contained page. */
export function renderReport(results: StudyResults): string {
  return renderPage(layOutStudy(results));
}

/** The welfare tables and the finding, for a terminal. */
export function renderText(results: StudyResults): string {
  return renderResults(results, studySections(results.studies, results.data.words));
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
  };
  const page = layOutStudy(results);
  if (results.paper) page.sections.push(...layOutPaper(results).sections);
  return exportPage(results, page, tables, options);
}
