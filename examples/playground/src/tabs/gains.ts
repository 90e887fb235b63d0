import type { Gains } from "../models/gains";
import { cents, inWords } from "../page/format";
import { roundParts, sum } from "../page/rounding";

export const SIDES = {
  visitors: "Visitors",
  hotels: "Hotels",
  platform: "Platform",
  taxes: "Taxes",
  together: "Together",
};
export type Side = keyof typeof SIDES;

/** To ten cents, rounded so that the sides add up. Every view shows these same numbers. */
export function shownGains(gains: Gains): Record<Side, number> {
  const parts = [gains.visitors, gains.hotels, gains.platform, gains.taxes];
  const dimes = roundParts(parts.map((gain) => 10 * gain));
  const [visitors, hotels, platform, taxes] = dimes.map((count) => count / 10);
  return { visitors, hotels, platform, taxes, together: sum(dimes) / 10 };
}

/** Taxes are left out where there are none. */
export function sidesOf({ taxes }: Gains): Side[] {
  return (Object.keys(SIDES) as Side[]).filter((side) => side !== "taxes" || taxes > 0);
}

export function describeGains(gains: Gains): string {
  const { visitors, hotels, platform, taxes } = shownGains(gains);
  const clause = (who: string, gain: number, ending = ""): string =>
    gain === 0
      ? `${who} break${ending} even`
      : `${who} ${gain > 0 ? "gain" : "lose"}${ending} ${cents(Math.abs(gain))}`;
  return inWords([
    clause("visitors", visitors),
    clause("hotels", hotels),
    clause("the platform", platform, "s"),
    ...(gains.taxes > 0 ? [`the tax raises ${cents(taxes)}`] : []),
  ]);
}
