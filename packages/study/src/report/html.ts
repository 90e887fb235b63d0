import { renderPage, type Page, type Section } from "@twosided/report";
import { upToDate, type MarketplaceResults } from "../results";
import { assumptionsSection, experimentSection } from "./assumptions-section";
import { checksSection } from "./checks-section";
import { clickRateSection } from "./click-sections";
import { dataSection } from "./data-section";
import { demandSection } from "./demand-section";
import { modelFreeSection } from "./model-free-section";
import { openingSection, type OpeningNotes } from "./opening";
import { platformSection, rankersSection } from "./ranking-sections";
import { noiseSections, whoGainsSections } from "./policy-sections";
import { positionSection } from "./position-section";
import { withChanges } from "./sides";
import { supplySection } from "./supply-section";
import { accountsSection, pricesSection, truthSections, welfareSection } from "./welfare-sections";

/** @param further sections of the caller's, which follow the results and precede the estimates */
export function layOutReport(
  saved: MarketplaceResults,
  further: Section[] = [],
  notes?: OpeningNotes,
): Page {
  const results = upToDate({ ...saved, welfare: withChanges(saved.welfare) });
  const steps = [
    clickRateSection,
    assumptionsSection,
    positionSection,
    experimentSection,
    modelFreeSection,
    demandSection,
    platformSection,
    rankersSection,
    supplySection,
    checksSection,
  ];
  return {
    title: "Who gains from these policies?",
    sections: [
      openingSection(results, notes),
      { heading: "The finding in full", blocks: results.finding },
      welfareSection(results),
      pricesSection(results),
      ...whoGainsSections(results),
      ...noiseSections(results),
      ...further,
      ...steps.map((section) => section(results)).filter(({ blocks }) => blocks.length > 0),
      accountsSection(results),
      ...truthSections(results),
      dataSection(results),
    ],
  };
}

/** An evaluation, fresh or saved, as one self-contained page. */
export function renderReport(results: MarketplaceResults): string {
  return renderPage(layOutReport(results));
}
