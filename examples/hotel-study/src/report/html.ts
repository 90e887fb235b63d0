import { renderPage, type Page } from "@twosided/report";
import type { StudyResults } from "../results";
import { checksSection } from "./checks-section";
import { dataSection } from "./data-section";
import { demandSection } from "./demand-section";
import { platformSection, rankersSection } from "./ranking-sections";
import { studySections } from "./study-sections";
import { supplySection } from "./supply-section";
import { pricesSection, truthSections, welfareSection } from "./welfare-sections";

export function layOutReport(results: StudyResults): Page {
  const { words } = results.data;
  const steps = [
    demandSection,
    platformSection,
    rankersSection,
    supplySection,
    checksSection,
    dataSection,
  ];
  return {
    title: `Who gains from personalised ${words.product[0]} rankings?`,
    sections: [
      { heading: "Finding", blocks: results.finding },
      welfareSection(results),
      ...truthSections(results),
      pricesSection(results),
      ...studySections(results.studies, words),
      ...steps.map((section) => section(results)),
    ],
  };
}

/** The whole study as one self-contained page. */
export function renderReport(results: StudyResults): string {
  return renderPage(layOutReport(results));
}
