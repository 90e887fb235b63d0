import { groupRows, type Column, type Id } from "@twosided/core-math";
import { groupMeans } from "@twosided/core-math/internal";
import { spellingIn } from "../config/comparisons";
import { configError } from "../config/formula";
import type { Log } from "../log/log";
import { offersOf, type MarketSample } from "../markets/sample";
import { formulaValues, numberFormula, requireFinite } from "./inputs";
import type { Selection } from "./schema";

/** Every id in the whole log, as text. A policy may name some that the solved markets lack. */
export type KnownIds = Record<"products" | "sellers", string[]>;

export function knownIdsOf({ product, seller }: Log): KnownIds {
  const distinct = (ids: Column): string[] => groupRows({ ids }, "ids").ids.map(String);
  const products = distinct(product);
  return { products, sellers: seller === product ? products : distinct(seller) };
}

/** The ids as the log spells them, in the order given. */
export function requireKnown(known: KnownIds, kind: keyof KnownIds, ids: Id[]): Set<string> {
  const all = new Set(known[kind]);
  const stray = ids.find((id) => spellingIn(all, id) === undefined);
  if (stray === undefined) return new Set(ids.map((id) => spellingIn(all, id) as string));
  const alike = known[kind].find((id) => +id === +stray);
  const advice =
    alike === undefined ? "" : `. Ids match by their spelling, and the log has "${alike}"`;
  throw configError(`${JSON.stringify(stray)} is none of the log's ${kind}${advice}`);
}

/** Flags the sample's rows that a selection holds. In `where`, the price is the product's mean in its market. */
export function selectRows(
  sample: MarketSample,
  known: KnownIds,
  { products, sellers, where }: Selection,
): Uint8Array {
  const { log } = sample;
  const selected = new Uint8Array(log.price.length).fill(1);
  const keep = (test: (row: number) => boolean): void =>
    selected.forEach((flag, row) => (selected[row] = flag & +test(row)));
  if (products) {
    const named = requireKnown(known, "products", products);
    keep((row) => named.has(String(log.product[row])));
  }
  if (sellers) {
    const named = requireKnown(known, "sellers", sellers);
    keep((row) => named.has(String(log.seller[row])));
  }
  if (where !== undefined) {
    const valuesAt = formulaValues(log, [numberFormula(log.design.config, where)]);
    const [holds] = valuesAt(groupMeans(log.price, offersOf(sample))) as Float64Array[];
    requireFinite(log, holds);
    keep((row) => holds[row] !== 0);
  }
  if (!selected.includes(1)) throw configError("it selects nothing in the markets that are solved");
  return selected;
}

/** The same, for a term that a product can only have in all of its market's searches or in none. */
export function selectProducts(
  sample: MarketSample,
  known: KnownIds,
  selection: Selection,
): Uint8Array {
  const selected = selectRows(sample, known, selection);
  const row = groupMeans(selected, offersOf(sample)).findIndex((share) => share > 0 && share < 1);
  if (row < 0) return selected;
  const { product, design } = sample.log;
  throw configError(
    `"${selection.where}" holds for ${design.config.words.product[0]} ${product[row]} in some searches of a market and not in others`,
  );
}
