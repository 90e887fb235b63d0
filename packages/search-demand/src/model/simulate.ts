import { Random, type Id, type TableInput } from "@twosided/core-math";
import { parseOptions, seedOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { PRICE } from "../design/layout";
import { feeRates, pricesOf } from "../design/listing";
import { observedPriceOption } from "../design/options";
import { positiveBySearch } from "../design/searches";
import { kindAt } from "../design/visitor-kinds";
import { searchCostAt } from "../shocks/option-value";
import { encounter, requireObservedPrice, type Parts } from "./parts";

const simulateSchema = z.strictObject({
  seed: seedOption,
  /** Ties shocks to rows, so that one seed meets the same consumers at any prices and in any order. */
  commonShocks: z.boolean().default(false),
  /** The column of prices as sellers set them. A model with instruments needs it. */
  observedPrice: observedPriceOption,
});
export type SimulateOptions = z.input<typeof simulateSchema>;

/** What simulated consumers did, by row of the lists. */
export interface Simulation {
  clicked: Uint8Array;
  purchased: Uint8Array;
  /** From 1; 0 if not clicked. */
  clickOrder: Int32Array;
  /** The fee for one night, on every row. */
  hiddenPrice: Float64Array;
  /** By search, in money for the whole stay; NaN if the price coefficient is not negative. */
  searches: {
    search: Id[];
    /** The utility of the choice, less that of the outside option if there is one. */
    choiceUtility: Float64Array;
    /** Of clicks, and of scrolling. */
    searchCost: Float64Array;
  };
}

/**
 * Follows Weitzman's rules literally: click by falling reservation utility, stop, take the best.
 * With discovery she first scrolls on, for as long as that is worth more than either.
 */
export function simulate(parts: Parts, lists: TableInput, options?: SimulateOptions): Simulation {
  const { seed, commonShocks, observedPrice } = parseOptions("simulate", simulateSchema, options);
  requireObservedPrice(parts, "simulate", observedPrice);
  const { design, structure } = parts;
  const { table, searches, units, consumer } = encounter(parts, lists, {
    byConsumer: true,
    observedPrice,
  });
  const { rows, ids } = searches;
  const { shocks, kinds } = consumer;
  const scale = design.listShock ? shocks.scale : 0;
  const nights = positiveBySearch(table, searches, design.nights);
  const clicked = new Uint8Array(rows.length);
  const purchased = new Uint8Array(rows.length);
  const clickOrder = new Int32Array(rows.length);
  const choiceUtility = new Float64Array(ids.length);
  const searchCost = new Float64Array(ids.length);
  const random = Random.fromSeed(seed, "search");
  const byRow = (draw: () => number): ((row: number) => number) => {
    if (!commonShocks) return draw;
    const drawn = new Float64Array(rows.length).map(draw);
    return (row) => drawn[row];
  };
  const listShock = byRow(() => shocks.drawStandard(random));
  const revealedShock = byRow(() => shocks.drawRevealed(random));
  const reservation = new Float64Array(consumer.capacity);

  for (let unit = 0; unit + 1 < units.length; unit++) {
    consumer.meet(units[unit], units[unit + 1]);
    if (kinds.length > 1) consumer.kind = kindAt(kinds, random.uniform());
    const scrollCost = design.discovery?.scrollCosts[consumer.kind] ?? 0;
    consumer.draw(
      Float64Array.from(design.random, () => random.normal()),
      0,
    );
    for (let search = units[unit]; search < units[unit + 1]; search++) {
      const { from, to, index, gap, outside, discovery } = consumer.view(search);
      for (let row = from; row < to; row++)
        reservation[row] = index[row] + scale * listShock(rows[consumer.origin + row]);
      const fallback = outside + shocks.drawStandard(random);
      let inHand = fallback;
      let chosen = -1;
      let spent = 0;
      for (let turn = 1, seen = discovery ? from : to; turn <= to - from; turn++) {
        let next = from;
        for (let row = from; row < seen; row++)
          if (reservation[row] > reservation[next]) next = row;
        for (; discovery && seen < to; seen++) {
          if (discovery.caps[seen] <= Math.max(inHand, reservation[next])) break;
          if (discovery.caps[seen] < Infinity) spent += scrollCost;
          if (reservation[seen] > reservation[next]) next = seen;
        }
        const isFree = turn === 1 && design.freeFirstClick;
        if (reservation[next] < inHand && !isFree) break;
        const row = rows[consumer.origin + next];
        const utility = reservation[next] - gap[next] + revealedShock(row);
        [clicked[row], clickOrder[row], reservation[next]] = [1, turn, -Infinity];
        if (!isFree) spent += searchCostAt(design.cost.link, consumer.costIndex[next]);
        if (utility > inHand) [inHand, chosen] = [utility, row];
      }
      if (chosen >= 0) purchased[chosen] = 1;
      const slope = structure[PRICE] * consumer.priceScale[search - units[unit]];
      const money = slope < 0 ? -nights[search] / slope : NaN;
      choiceUtility[search] = money * (design.outsideOption ? inHand - fallback : inHand);
      searchCost[search] = money * spent;
    }
  }
  const hiddenPrice = new Float64Array(rows.length);
  const rates = feeRates(table, rows, design);
  pricesOf(table, searches, design).forEach(
    (price, at) => (hiddenPrice[rows[at]] = price * rates[at]),
  );
  return {
    clicked,
    purchased,
    clickOrder,
    hiddenPrice,
    searches: { search: ids, choiceUtility, searchCost },
  };
}
