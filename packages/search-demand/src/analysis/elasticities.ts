// Row k is bought with the chance P_k of model/chances.ts. Its elasticity in row j's price is
//   (P_k at p_j · (1 + STEP) − P_k) / (STEP · P_k),   with each P_k averaged over tastes.
// Symbols: docs/notation.md#sequential-search.
import {
  groupRows,
  numberColumn,
  sum,
  TwosidedError,
  type Id,
  type TableInput,
} from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { Chances, emptyProfile } from "../model/chances";
import { encounter, forEachOffer, requireFormula, type Parts } from "../model/parts";

const STEP = 1e-4;
const MAX_GROUPS = 500;

const elasticitySchema = z.strictObject({
  /** A column, such as the product or its class, for a table of own and cross elasticities. */
  by: z.string().optional(),
});
export type ElasticityOptions = z.input<typeof elasticitySchema>;

/** Elasticities of purchases in price. The order of each list stays as it is. */
export interface Elasticities {
  /** By row, in its own price. */
  own: Float64Array;
  /** Of all purchases, when every price rises. */
  market: number;
  /** Of one group's purchases, when all the prices of another rise. Empty without `by`. */
  groups: { of: Id; priceOf: Id; elasticity: number }[];
}

export function elasticities(
  parts: Parts,
  lists: TableInput,
  options?: ElasticityOptions,
): Elasticities {
  const { by } = parseOptions("elasticities", elasticitySchema, options);
  const { price } = parts.design;
  if (price === null) throw new TwosidedError("unsupported", "The model has no price.");
  requireFormula(parts, "elasticities");
  const met = encounter(parts, lists);
  const { table, searches, consumer } = met;
  const dearer = encounter(parts, {
    ...table,
    [price]: numberColumn(table, price).map((x) => x * (1 + STEP)),
  }).consumer;
  // A dearer price says nothing new about quality.
  dearer.listing.proxies = consumer.listing.proxies;
  const { ids, groupOf } = by
    ? groupRows(table, by)
    : { ids: [0], groupOf: searches.rows.map(() => 0) };
  if (ids.length > MAX_GROUPS) {
    throw new TwosidedError(
      "too-large",
      `Column "${by}" has ${ids.length} groups, and "by" may have ${MAX_GROUPS}.`,
    );
  }
  const { shocks } = consumer;
  const chances = new Chances(shocks, consumer.capacity);
  const [purchases, own] = [0, 1].map(() => new Float64Array(searches.rows.length));
  const changes = ids.map(() => new Float64Array(ids.length));
  let moved = emptyProfile(0);

  forEachOffer(parts, met, (offer, search, weight, draw) => {
    chances.measure(offer);
    const { grid, below, profiles } = chances;
    if (moved.hazard.length < grid.count) moved = emptyProfile(below.length);
    dearer.meet(search, search + 1);
    draw(dearer);
    shocks.load(dearer.view(search));
    const rows = searches.rows.subarray(consumer.origin, consumer.origin + offer.to);
    rows.forEach((row, mover) => {
      shocks.profile(mover, grid, moved);
      // The mover's hazard is replaced by the chance, at each level, that all are below it.
      const shifted = moved.hazard;
      for (let i = 0; i < grid.count; i++)
        shifted[i] = below[i] && below[i] * Math.exp(profiles[mover].hazard[i] - shifted[i]);
      rows.forEach((other, k) => {
        const { bought } = k === mover ? moved : profiles[k];
        let chance = 0;
        for (let i = 0; i < grid.count; i++) chance += shifted[i] * bought[i];
        const change = (weight * (chance - chances.purchase[k])) / STEP;
        changes[groupOf[other]][groupOf[row]] += change;
        if (k === mover) own[row] += change;
      });
      purchases[row] += weight * chances.purchase[mover];
    });
  });
  const totals = new Float64Array(ids.length);
  purchases.forEach((chance, row) => (totals[groupOf[row]] += chance));
  const responsesOf = (of: Id, g: number): Elasticities["groups"] =>
    ids.map((priceOf, h) => ({ of, priceOf, elasticity: changes[g][h] / totals[g] }));
  return {
    own: own.map((change, row) => change / purchases[row]),
    market: sum(changes.map(sum)) / sum(totals),
    groups: by ? ids.flatMap(responsesOf) : [],
  };
}
