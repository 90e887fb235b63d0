import {
  TwosidedError,
  type Batch,
  type Consumers,
  type Demand,
  type Id,
  type Responses,
} from "@twosided/core-math";
import { functionOption, listOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { fullLists } from "./lists";

/** What one group of consumers sees. The arrays are by product; do not keep or change them. */
export interface Shelf {
  prices: Float64Array;
  /** Each product's slot, from 0 at the top. */
  slots: Int32Array;
  /** The index of the group. */
  list: number;
}

const schema = z.strictObject({
  productCount: z.int().min(1).max(100_000),
  /**
   * Expected sales, by product. They must be smooth in price, so fix any random numbers. Far from the
   * equilibrium they may be negative, as linear demand's are, but not NaN.
   */
  quantities: functionOption<(shelf: Shelf) => ArrayLike<number>>(),
  /** `[j][k]` is ∂qⱼ/∂pₖ. Left out, it is taken by central differences. */
  slopes: functionOption<(shelf: Shelf) => ArrayLike<ArrayLike<number>>>().optional(),
  /** Consumer surplus in money, whole or in its two parts. A welfare table needs it. */
  surplus:
    functionOption<
      (shelf: Shelf) => number | { choiceUtility: number; searchCost: number }
    >().optional(),
  /** Whether the functions read `slots`; false by default. If so, the market needs a ranker. */
  usesRank: z.boolean().default(false),
  /** Labels of consumer groups, each of which sees its own list. By default there is one. */
  groups: listOption<Id>().optional(),
});

export type CustomDemandOptions = z.input<typeof schema>;
type Model = z.output<typeof schema>;

const STEP = 1e-5;
/** A slot this unlikely is not worth a call. */
const NEGLIGIBLE_WEIGHT = 1e-12;

function quantitiesAt({ quantities, productCount }: Model, shelf: Shelf): Float64Array {
  const values = quantities(shelf);
  if (values?.length !== productCount) {
    throw new TwosidedError(
      "invalid-data",
      `customDemand: "quantities" must return ${productCount} numbers.`,
    );
  }
  return new Float64Array(productCount).map((_, j) => values[j] ?? NaN);
}

/** Every product's slope in the mover's price. */
function slopesAt(model: Model, shelf: Shelf, mover: number): Float64Array {
  const given = model.slopes?.(shelf);
  if (model.slopes) return shelf.prices.map((_, j) => given?.[j]?.[mover] ?? NaN);
  const [high, low] = [1 + STEP, 1 - STEP].map((factor) => shelf.prices[mover] * factor);
  const [up, down] = [high, low].map((price) =>
    quantitiesAt(model, { ...shelf, prices: shelf.prices.with(mover, price) }),
  );
  return up.map((quantity, j) => (quantity - down[j]) / (high - low));
}

function slotsOf({ rankings }: Batch, draw: number, length: number): Int32Array {
  const slots = new Int32Array(length);
  for (let slot = 0; slot < length; slot++) slots[rankings[draw * length + slot]] = slot;
  return slots;
}

function moveTo(slots: Int32Array, mover: number, target: number): Int32Array {
  return slots.map((slot, j) => {
    const place = slot > slots[mover] ? slot - 1 : slot;
    return j === mover ? target : place < target ? place : place + 1;
  });
}

function customConsumers(model: Model, draws: number): Consumers {
  const length = model.productCount;
  return {
    addOutcomes(batch, totals) {
      const { list, drawCount, prices } = batch;
      for (let draw = 0; draw < drawCount; draw++) {
        const shelf = { prices: prices.slice(), slots: slotsOf(batch, draw, length), list };
        quantitiesAt(model, shelf).forEach((sold, j) => (totals.quantity[j] += sold / draws));
        const surplus = model.surplus?.(shelf) ?? NaN;
        const parts =
          typeof surplus === "number" ? { choiceUtility: surplus, searchCost: 0 } : surplus;
        totals.choiceUtility[list] += parts.choiceUtility / draws;
        totals.searchCost[list] += parts.searchCost / draws;
      }
    },

    addResponses(batch, { prices: movedPrices, placements, pairs }, own, cross) {
      const addMove = (shelf: Shelf, mover: number, weight: number, slope: number): void => {
        const quantities = quantitiesAt(model, shelf);
        const slopes = slopesAt(model, shelf, mover);
        const add = (totals: Responses, entry: number, j: number): void => {
          totals.quantity[entry] += (weight * quantities[j]) / draws;
          totals.directSlope[entry] += (weight * slopes[j]) / draws;
          totals.rankSlope[entry] += (slope * quantities[j]) / draws;
        };
        add(own, mover, mover);
        if (!pairs || !cross) return;
        for (let pair = pairs.start[mover]; pair < pairs.start[mover + 1]; pair++)
          add(cross, pair, pairs.product[pair]);
      };
      for (let draw = 0; draw < batch.drawCount; draw++) {
        const slots = slotsOf(batch, draw, length);
        for (let mover = 0; mover < length; mover++) {
          const shelf = {
            prices: batch.prices.with(mover, movedPrices[mover]),
            slots,
            list: batch.list,
          };
          if (!placements) addMove(shelf, mover, 1, 0);
          for (let slot = 0; placements && slot < length; slot++) {
            const at = (draw * length + mover) * length + slot;
            if (placements.weight[at] < NEGLIGIBLE_WEIGHT) continue;
            addMove(
              { ...shelf, slots: moveTo(slots, mover, slot) },
              mover,
              placements.weight[at],
              placements.slope[at],
            );
          }
        }
      }
    },
  };
}

/**
 * Demand from your own function. It runs on the calling thread. An evaluation calls it 3 × products
 * times; under a ranker that draws, that many times for each slot of each draw.
 */
export function customDemand(options: CustomDemandOptions): Demand {
  const model = parseOptions("customDemand", schema, options);
  return {
    lists: fullLists(model.productCount, model.groups?.length || 1),
    groups: model.groups,
    usesRank: model.usesRank,
    isSimulated: false,
    lacksSurplus: !model.surplus,
    drawConsumers: ({ draws }) => customConsumers(model, draws),
  };
}
