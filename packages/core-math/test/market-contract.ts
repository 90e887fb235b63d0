// The contract that every Demand and every Ranker must meet. Each implementation's tests call it.
import { describe, expect, it } from "vitest";
import { Random, sum } from "../src";

const DRAWS = 6;
const MANY_DRAWS = 24_000;
const STEP = 1e-6;

const zeros = (length) => new Float64Array(length);
const responses = (length) => ({
  quantity: zeros(length),
  directSlope: zeros(length),
  rankSlope: zeros(length),
});
const scaled = (prices, product, factor) =>
  prices.map((price, j) => (j === product ? price * factor : price));

function expectClose(actual, expected, tolerance) {
  const scale = Math.max(...Array.from(expected, Math.abs));
  expect(actual).toHaveLength(expected.length);
  expected.forEach((value, i) =>
    expect(Math.abs(actual[i] - value)).toBeLessThanOrEqual(tolerance * scale),
  );
}

function rebuilt(model, builders) {
  const { kind, state } = structuredClone(model.toPortable());
  return builders[kind](state);
}

/** @param make returns `{ demand, prices, builders? }` for a small market */
export function describeDemandContract(name, make) {
  async function setUp(draws = DRAWS) {
    const { demand, prices, builders } = await make();
    const { productCount, start, product } = demand.lists;
    const list = start.length - 2;
    const products = product.subarray(start[list], start[list + 1]);
    const random = Random.fromSeed(1);
    const orders = Array.from({ length: draws }, () => random.shuffle([...products.keys()]));
    const batch = {
      list,
      firstDraw: 0,
      drawCount: draws,
      prices,
      rankings: Int32Array.from(orders.flat()),
    };
    const draw = (model) => model.drawConsumers({ draws, seed: 1, stream: "contract" });
    const consumers = draw(demand);
    const outcomes = (changes = [{}], from = consumers) => {
      const totals = {
        quantity: zeros(productCount),
        choiceUtility: zeros(list + 1),
        searchCost: zeros(list + 1),
      };
      for (const change of changes) from.addOutcomes({ ...batch, ...change }, totals);
      return totals;
    };
    const everyProduct = [...Array(productCount).keys()];
    const others = (mover) => everyProduct.filter((other) => other !== mover);
    const pairs = {
      start: Int32Array.from({ length: productCount + 1 }, (_, j) => j * (productCount - 1)),
      product: Int32Array.from(everyProduct.flatMap(others)),
    };
    /** The response of every product to each mover, the mover's own included. */
    const respond = (moves) => {
      const own = responses(productCount);
      const cross = responses(pairs.product.length);
      consumers.addResponses(batch, { pairs, ...moves }, own, cross);
      return (field, mover) =>
        [...cross[field].subarray(pairs.start[mover], pairs.start[mover + 1])].toSpliced(
          mover,
          0,
          own[field][mover],
        );
    };
    const slopes = (mover, at, change = {}) => {
      const [up, down] = [1 + STEP, 1 - STEP].map(
        (factor) => outcomes([{ ...change, prices: scaled(at, mover, factor) }]).quantity,
      );
      return up.map((quantity, j) => (quantity - down[j]) / (2 * STEP * at[mover]));
    };
    return { demand, builders, prices, products, orders, batch, draw, outcomes, respond, slopes };
  }

  describe(`${name} meets the Demand contract`, () => {
    it("gives the same totals in one batch and in two", async () => {
      const { outcomes, batch, products } = await setUp();
      const whole = outcomes();
      const rest = {
        firstDraw: 2,
        drawCount: DRAWS - 2,
        rankings: batch.rankings.subarray(2 * products.length),
      };
      const split = outcomes([{ drawCount: 2 }, rest]);
      expect(sum(whole.quantity)).toBeGreaterThan(0);
      for (const field of Object.keys(whole)) expectClose(split[field], whole[field], 1e-12);
    });

    it("has the slopes of its own quantities", async () => {
      const { prices, products, outcomes, respond, slopes } = await setUp();
      const response = respond({ prices });
      for (const mover of products) {
        expectClose(response("quantity", mover), outcomes().quantity, 1e-9);
        expectClose(response("directSlope", mover), slopes(mover, prices), 1e-3);
      }
    });

    it.each([
      ["price", DRAWS, false],
      ["price and in slot", MANY_DRAWS, true],
    ])("moves each product alone, in %s", async (_, draws, changesSlot) => {
      const { demand, prices, products, orders, outcomes, respond, slopes } = await setUp(draws);
      const { length } = products;
      const slotOf = (draw, row) =>
        changesSlot ? (3 * row + 1) % length : orders[draw].indexOf(row);
      const weight = zeros(draws * length * length);
      orders.forEach((order, draw) =>
        order.forEach((row) => (weight[(draw * length + row) * length + slotOf(draw, row)] = 1)),
      );
      const placements =
        demand.usesRank && changesSlot ? { weight, slope: weight.map((w) => -2 * w) } : undefined;
      const response = respond({ prices: prices.map((price) => 1.1 * price), placements });
      // Given placements, a simulated mover may meet other draws, and so agrees only on average.
      const noise = changesSlot && demand.isSimulated ? 0.02 : 0;
      const changes = Array.from(products, (mover, row) => {
        const moved = orders.flatMap((order, draw) =>
          order.filter((other) => other !== row).toSpliced(slotOf(draw, row), 0, row),
        );
        return { prices: scaled(prices, mover, 1.1), rankings: Int32Array.from(moved) };
      });
      const all = (field) => [...products].flatMap((mover) => response(field, mover));
      expectClose(
        all("quantity"),
        changes.flatMap((change) => [...outcomes([change]).quantity]),
        1e-9 + noise,
      );
      expectClose(
        all("directSlope"),
        changes.flatMap((change, row) => [...slopes(products[row], change.prices, change)]),
        1e-3 + 2 * noise,
      );
      expectClose(
        all("rankSlope"),
        all("quantity").map((q) => (placements ? -2 * q : 0)),
        1e-9,
      );
    });

    it("repeats itself, after a trip to a worker too", async () => {
      const { demand, builders, draw, outcomes } = await setUp();
      const copy = demand.toPortable ? rebuilt(demand, builders) : demand;
      expect(outcomes([{}], draw(copy))).toEqual(outcomes());
    });
  });
}

/** @param make returns `{ ranker, lists, prices, builders? }` */
export function describeRankerContract(name, make) {
  describe(`${name} meets the Ranker contract`, () => {
    it("moves a row's score with its own price alone, at the stated slope", async () => {
      const { ranker, lists, prices } = await make();
      const { slope } = ranker.scores(prices);
      expect(slope).toHaveLength(lists.product.length);
      prices.forEach((price, product) => {
        const [up, down] = [1 + STEP, 1 - STEP].map((factor) =>
          ranker.scores(scaled(prices, product, factor)).score.slice(),
        );
        lists.product.forEach((shown, row) => {
          const change = (up[row] - down[row]) / (2 * STEP);
          expect(change).toBeCloseTo(shown === product ? slope[row] * price : 0, 4);
        });
      });
    });

    it("repeats itself, after a trip to a worker too", async () => {
      const { ranker, prices, builders } = await make();
      const copy = ranker.toPortable ? rebuilt(ranker, builders) : ranker;
      expect(structuredClone(copy.scores(prices))).toEqual(ranker.scores(prices));
      expect(copy.slotCoefficients).toEqual(ranker.slotCoefficients);
    });
  });
}
