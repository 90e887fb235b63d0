import { Slopes } from "../src/shocks/shocks";

export function makeOffer(index, gap, outside) {
  const from = 0;
  const to = index.length;
  return { from, to, index: Float64Array.from(index), gap: Float64Array.from(gap), outside };
}

/** Every set of clicks, with every purchase that it allows. */
export function everyPattern(length) {
  return Array.from({ length: 2 ** length }, (_, set) =>
    [...Array(length).keys()].filter((row) => set & (1 << row)),
  ).flatMap((clicks) =>
    [-1, ...clicks].map((bought) => ({
      clicks: Int32Array.from(clicks),
      clickCount: clicks.length,
      bought,
    })),
  );
}

/** @param event a pattern, "anyClick" or "anyPurchase" */
export function slopesOf(shocks, offer, event) {
  const slopes = new Slopes(offer.to);
  shocks.load(offer);
  if (typeof event === "string") shocks[event](slopes);
  else shocks.pattern(event, slopes);
  return slopes;
}

export const chanceOf = (...what) => Math.exp(slopesOf(...what).value);
