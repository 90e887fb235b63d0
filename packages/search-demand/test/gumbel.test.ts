import { Random, sum } from "@twosided/core-math";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Chances } from "../src/model/chances";
import { GumbelShocks } from "../src/shocks/gumbel";
import { chanceOf, everyPattern, makeOffer, slopesOf } from "./offers";

const shocks = new GumbelShocks(0.28, "exp");
const costs = [0.29, 0.33, 0.4, 0.45];
const optionValue = (cost, spread = 0) => {
  const slice = shocks.optionValues.at(spread);
  slice.read(Math.log(cost));
  return slice.value;
};
const visible = [0.3, 0.1, 0.4, -0.2];
const hidden = [0.2, -0.3, 0, 0.5];
const belief = [0.1, 0, 0, -0.1];
const offer = makeOffer(
  costs.map((cost, j) => visible[j] + belief[j] + optionValue(cost)),
  costs.map((cost, j) => belief[j] + optionValue(cost) - hidden[j]),
  0.2,
);

describe("a worked case of four products", () => {
  it("has the option values found by independent quadrature", () => {
    [0.93941, 0.80112, 0.59248, 0.46276].forEach((expected, j) =>
      expect(optionValue(costs[j])).toBeCloseTo(expected, 4),
    );
  });

  it("has the purchases and clicks of six million literal searches", () => {
    const chances = new Chances(shocks, 4);
    shocks.load(offer);
    chances.measure(offer);
    const expected = [0.326, 0.107, 0.209, 0.037, 0.641, 0.298, 0.384, 0.049];
    [...chances.purchase, ...chances.click].forEach((chance, i) =>
      expect(Math.abs(chance - expected[i])).toBeLessThan(1e-3),
    );
  });

  it("gives each of the 48 patterns the frequency that Weitzman's rules give it", () => {
    const random = Random.fromSeed(1);
    const searches = 100_000;
    const counts = new Map();
    for (let search = 0; search < searches; search++) {
      const reservation = offer.index.map((index) => index + 0.28 * random.gumbel());
      let best = offer.outside + random.gumbel();
      let bought = -1;
      const clicks = [];
      for (const j of [0, 1, 2, 3].sort((a, b) => reservation[b] - reservation[a])) {
        if (reservation[j] < best) break;
        clicks.push(j);
        const utility = reservation[j] - offer.gap[j] + shocks.drawRevealed(random);
        if (utility > best) [best, bought] = [utility, j];
      }
      const key = `${clicks.sort()} ${bought}`;
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    const terms = everyPattern(4).map((pattern) => {
      const expected = searches * chanceOf(shocks, offer, pattern);
      return ((counts.get(`${pattern.clicks} ${pattern.bought}`) ?? 0) - expected) ** 2 / expected;
    });
    // The 99.9th percentile of χ² on 47 degrees of freedom.
    expect(sum(terms)).toBeLessThan(82.7);
  });

  it("adds the spread of hidden utility to the value of a click", () => {
    const random = Random.fromSeed(2);
    const zeta = optionValue(0.3, 0.8);
    const gains = Array.from({ length: 200_000 }, () =>
      Math.max(shocks.drawRevealed(random) + 0.8 * random.normal() - zeta, 0),
    );
    expect(sum(gains) / gains.length).toBeCloseTo(0.3, 2);
  });
});

describe.each([0.03, 0.28, 0.85])("with λ = %f", (lambda) => {
  const family = new GumbelShocks(lambda, "softplus");
  const within = (min, max) => fc.integer({ min: 100 * min, max: 100 * max }).map((x) => x / 100);
  const three = (values) => fc.array(values, { minLength: 3, maxLength: 3 });
  const offers = fc
    .tuple(three(within(-4, 4)), three(within(0, 4)), within(-2, 4))
    .map(([levels, gaps, outside]) =>
      makeOffer(
        levels.map((level) => level * lambda),
        gaps,
        outside,
      ),
    );

  it("all patterns sum to one, and to the chances of a click and of a purchase", () => {
    const sums = (drawn) => {
      const total = (test) =>
        sum(everyPattern(3).flatMap((p) => (test(p) ? chanceOf(family, drawn, p) : [])));
      expect(Math.abs(total(() => true) - 1)).toBeLessThan(1e-6);
      expect(total((p) => p.clickCount > 0) / chanceOf(family, drawn, "anyClick")).toBeCloseTo(
        1,
        4,
      );
      expect(total((p) => p.bought >= 0) / chanceOf(family, drawn, "anyPurchase")).toBeCloseTo(
        1,
        4,
      );
      const chances = new Chances(family, 3);
      chances.measure(drawn);
      expect(total((p) => p.bought === 0) / chances.purchase[0]).toBeCloseTo(1, 3);
      expect(total((p) => p.clicks.includes(1)) / chances.click[1]).toBeCloseTo(1, 3);
      expect(total((p) => p.clicks.includes(2) && p.bought < 0)).toBeCloseTo(
        chances.idleClick[2],
        5,
      );
    };
    fc.assert(fc.property(offers, sums), { seed: 1, numRuns: 30, endOnFailure: true });
  });

  it("keeps its relative accuracy when a click is very rare", () => {
    const rare = makeOffer([0, -lambda, lambda], [1, 0.5, 2], Math.log(1 / lambda) + 22 * lambda);
    const clicking = everyPattern(3).slice(1);
    const chance = chanceOf(family, rare, "anyClick");
    expect(chance).toBeLessThan(1e-8);
    expect(sum(clicking.map((p) => chanceOf(family, rare, p))) / chance).toBeCloseTo(1, 5);
  });

  it("handles 20 clicks in a list of 200", () => {
    const long = makeOffer(Array(200).fill(0), Array(200).fill(1), 1);
    const pattern = { clicks: Int32Array.from(Array(20).keys()), clickCount: 20, bought: 3 };
    const { value } = slopesOf(family, long, pattern);
    family.depth = 40;
    expect(slopesOf(family, long, pattern).value).toBeCloseTo(value, 5);
    family.depth = 16;
  });
});
