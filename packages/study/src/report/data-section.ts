import { cite } from "@twosided/core-math";
import type { Section } from "@twosided/report";
import type { DataSummary } from "../log/data";
import type { MarketplaceResults } from "../results";
import { doubtsFrom } from "../step";
import { count } from "./labels";
import { money, perPrice } from "./words";

export function describeData(data: DataSummary): string {
  const used = data.searches - data.setAside.searches - data.strayClickless;
  return `The log (${data.source}) has ${count(data.searches)} searches in ${count(data.rows)} rows. Of the ${count(used)} that are used, ${count(data.withClick)} have a click and ${count(data.inRandomOrder)} were shown in random order. They hold ${count(data.withBooking)} ${data.words.purchase[1]}.`;
}

export function describeSetAside({ setAside, strayClickless, ...data }: DataSummary): string[] {
  const [low, high] = [setAside.minPrice, setAside.maxPrice].map((price) =>
    money(price, data.words),
  );
  return doubtsFrom(
    setAside.searches > 0 &&
      `${count(setAside.searches)} of ${count(data.searches)} searches were set aside for showing a price under ${low} or over ${high}${perPrice(data.words)}.`,
    strayClickless > 0 &&
      `Searches without a click are so few (${count(strayClickless)}) that the log is taken to have left them out, and these were set aside.`,
    ...(data.notes ?? []),
  );
}

export function dataSection({ data, provenance }: MarketplaceResults): Section {
  return {
    heading: "Data and method",
    blocks: [
      describeData(data),
      cite({ provenance }).sentence,
      { code: cite({ provenance }).bibtex },
      `The method builds on Aaron Kaye's "The Personalization Paradox" (2025). Computed by ${provenance.package} ${provenance.version} with seed ${provenance.seed}; results.json holds every option and number.`,
    ],
  };
}
