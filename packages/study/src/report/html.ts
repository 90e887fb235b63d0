import { renderPage, type Page, type Section } from "@twosided/report";
import { upToDate, type MarketplaceResults } from "../results";
import { assumptionsSection, experimentSection } from "./assumptions-section";
import { checksSection } from "./checks-section";
import { clickRateSection } from "./click-sections";
import { dataSection } from "./data-section";
import { demandSection } from "./demand-section";
import { platformSection, rankersSection } from "./ranking-sections";
import { noiseSections, whoGainsSections } from "./policy-sections";
import { positionSection } from "./position-section";
import { supplySection } from "./supply-section";
import { pricesSection, truthSections, welfareSection } from "./welfare-sections";

/** @param further sections of the caller's, which follow the results and precede the estimates */
export function layOutReport(saved: MarketplaceResults, further: Section[] = []): Page {
  const results = upToDate(saved);
  const steps = [
    clickRateSection,
    assumptionsSection,
    positionSection,
    experimentSection,
    demandSection,
    platformSection,
    rankersSection,
    supplySection,
    checksSection,
    dataSection,
  ];
  return {
    title: "Who gains from these policies?",
    sections: [
      { heading: "Finding", blocks: results.finding },
      welfareSection(results),
      ...truthSections(results),
      pricesSection(results),
      ...whoGainsSections(results),
      ...noiseSections(results),
      ...further,
      ...steps.map((section) => section(results)).filter(({ blocks }) => blocks.length > 0),
    ],
  };
}

/** An evaluation, fresh or saved, as one self-contained page. */
export function renderReport(results: MarketplaceResults): string {
  return renderPage(layOutReport(results));
}
