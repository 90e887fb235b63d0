import { mean, Random, standardDeviation, sum } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import { ExactPatterns } from "../src/likelihood/patterns";
import { Chances } from "../src/model/chances";
import { GumbelShocks } from "../src/shocks/gumbel";
import { NormalShocks } from "../src/shocks/normal";
import { Slopes } from "../src/shocks/shocks";
import { GhkPatterns } from "../src/simulators/ghk";
import { shockPool } from "../src/simulators/pool";
import { chanceOf, everyPattern, makeOffer } from "./offers";

const orders = (rows) =>
  rows.length < 2
    ? [rows]
    : rows.flatMap((row, i) => orders(rows.toSpliced(i, 1)).map((rest) => [row, ...rest]));
const inEveryOrder = (pattern) =>
  orders([...pattern.clicks]).map((order) => ({ ...pattern, clicks: Int32Array.from(order) }));

function chanceWith(patterns, shocks, offer, pattern, search = 0) {
  const slopes = new Slopes(offer.to);
  shocks.load(offer);
  patterns.chance(offer, pattern, slopes, search, -1);
  return Math.exp(slopes.value);
}

function literalCounts(shocks, offer, searches, freeFirstClick) {
  const random = Random.fromSeed(1);
  const counts = new Map();
  for (let search = 0; search < searches; search++) {
    const reservation = offer.index.map(
      (index) => index + shocks.scale * shocks.drawStandard(random),
    );
    let best = offer.outside + shocks.drawStandard(random);
    let bought = -1;
    const clicks = [];
    for (const j of [0, 1, 2].sort((a, b) => reservation[b] - reservation[a])) {
      if (reservation[j] < best && !(freeFirstClick && clicks.length === 0)) break;
      clicks.push(j);
      const utility = reservation[j] - offer.gap[j] + shocks.drawRevealed(random);
      if (utility > best) [best, bought] = [utility, j];
    }
    counts.set(`${clicks} ${bought}`, (counts.get(`${clicks} ${bought}`) ?? 0) + 1);
  }
  return counts;
}

describe.each([
  ["normal shocks", new NormalShocks("exp")],
  ["λ = 0.1", new GumbelShocks(0.1, "exp")],
  ["λ = 0.7", new GumbelShocks(0.7, "exp")],
])("with %s", (_, shocks) => {
  const index = [1, 0.3, -0.4].map((level) => level * shocks.scale);
  const offer = makeOffer(index, [1.2, 0.4, 2], -0.3);
  const exact = (freeFirstClick, capacity = 3) =>
    new ExactPatterns(shocks, { freeFirstClick, outsideOption: true }, true, capacity);

  it.each([-0.3, -Infinity])(
    "the orders of clicks add up to their set, with an outside option at %f",
    (outside) => {
      const possible = everyPattern(3).filter(({ bought }) => bought >= 0 || outside > -Infinity);
      const moved = { ...offer, outside };
      expect(
        Math.abs(sum(possible.map((pattern) => chanceOf(shocks, moved, pattern))) - 1),
      ).toBeLessThan(9.9e-7);
      for (const pattern of possible) {
        const parts = inEveryOrder(pattern).map((p) => chanceWith(exact(false), shocks, moved, p));
        expect(Math.abs(sum(parts) / chanceOf(shocks, moved, pattern) - 1)).toBeLessThan(9.9e-6);
      }
      const chances = new Chances(shocks, 3);
      chances.measure(moved);
      const buyingFirst = possible.filter(({ bought }) => bought === 0);
      expect(
        Math.abs(chances.purchase[0] - sum(buyingFirst.map((p) => chanceOf(shocks, moved, p)))),
      ).toBeLessThan(9.9e-6);
    },
  );

  it.each([false, true])(
    "ordered patterns match literal search, with a free first click: %s",
    (isFree) => {
      const searches = 30_000;
      const counts = literalCounts(shocks, offer, searches, isFree);
      const patterns = everyPattern(3).slice(+isFree).flatMap(inEveryOrder);
      const chances = patterns.map((pattern) => chanceWith(exact(isFree), shocks, offer, pattern));
      expect(Math.abs(sum(chances) - 1)).toBeLessThan(1e-6);
      const terms = patterns.map(
        ({ clicks, bought }, i) =>
          ((counts.get(`${clicks} ${bought}`) ?? 0) - searches * chances[i]) ** 2 /
          (searches * chances[i]),
      );
      // The 99.9th percentile of χ² on 48 degrees of freedom.
      expect(sum(terms)).toBeLessThan(84);
    },
  );

  it("each order of 20 like products in a list of 200 has its share", () => {
    const long = makeOffer(Array(200).fill(0), Array(200).fill(1), 0.5);
    const pattern = { clicks: Int32Array.from(Array(20).keys()), clickCount: 20, bought: -1 };
    const orderCount = pattern.clicks.reduce((product, k) => product * (k + 1), 1);
    const ordered = chanceWith(exact(false, 200), shocks, long, pattern);
    expect((orderCount * ordered) / chanceOf(shocks, long, pattern)).toBeCloseTo(1, 3);
  });
});

describe("normal shocks", () => {
  const shocks = new NormalShocks("exp");

  it.each([0.5, 9])(
    "give the chances of a click and of a purchase, with an outside option at %f",
    (outside) => {
      const offer = makeOffer([1, 0.3, -0.4], [1.2, 0.4, 2], outside);
      const total = (test) =>
        sum(everyPattern(3).flatMap((p) => (test(p) ? chanceOf(shocks, offer, p) : [])));
      expect(total((p) => p.clickCount > 0) / chanceOf(shocks, offer, "anyClick")).toBeCloseTo(
        1,
        5,
      );
      expect(total((p) => p.bought >= 0) / chanceOf(shocks, offer, "anyPurchase")).toBeCloseTo(
        1,
        5,
      );
      const chances = new Chances(shocks, 3);
      chances.measure(offer);
      expect(total((p) => p.clicks.includes(1)) / chances.click[1]).toBeCloseTo(1, 5);
    },
  );

  it("are approached by GHK", () => {
    const offer = makeOffer([1, 0.3, -0.4], [1.2, 0.4, 2], 0);
    const ghk = new GhkPatterns(shockPool(shocks, { draws: 200, seed: 1 }, 3), 3);
    const exact = new ExactPatterns(
      shocks,
      { freeFirstClick: false, outsideOption: true },
      true,
      3,
    );
    for (const pattern of everyPattern(3).flatMap(inEveryOrder)) {
      const runs = Array.from({ length: 40 }, (_, search) =>
        chanceWith(ghk, shocks, offer, pattern, search),
      );
      const error = standardDeviation(runs) / Math.sqrt(runs.length);
      expect(Math.abs(mean(runs) - chanceWith(exact, shocks, offer, pattern))).toBeLessThan(
        4 * error,
      );
    }
  });
});
