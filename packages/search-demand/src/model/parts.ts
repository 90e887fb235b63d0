import { toTable, TwosidedError, type Table, type TableInput } from "@twosided/core-math";
import { gather, longestGroup } from "@twosided/core-math/internal";
import type { Design } from "../design/design";
import { PRICE } from "../design/layout";
import { buildListing } from "../design/listing";
import { groupSearches, runsOf, type Searches } from "../design/searches";
import { Consumer } from "../likelihood/consumer";
import { firstPoint, tasteRule, type Integration } from "../likelihood/draws";
import type { Offer } from "../shocks/shocks";

/** All that a model's behaviour depends on. */
export interface Parts {
  design: Design;
  structure: Float64Array;
  integration: Integration;
}

export interface Encounter {
  table: Table;
  searches: Searches;
  /** The first search of each consumer, and the end of the last. */
  units: Int32Array;
  consumer: Consumer;
}

/** Puts a model's consumers in front of some lists. */
export function encounter(
  { design, structure }: Parts,
  lists: TableInput,
  { byConsumer = false, observedPrice }: { byConsumer?: boolean; observedPrice?: string } = {},
): Encounter {
  const table = toTable(lists);
  const column = byConsumer ? design.consumer : undefined;
  const searches = groupSearches(table, design, column ? [column] : []);
  const units = runsOf(table, searches, column);
  const listing = buildListing(table, searches, design, observedPrice);
  const consumer = new Consumer(
    design,
    listing,
    structure,
    longestGroup(gather(searches.start, units)),
  );
  consumer.shocks.depth = 16;
  return { table, searches, units, consumer };
}

/**
 * Visits each search for each kind of visitor and each point of the rule over tastes, with its offer loaded in the shocks.
 * `draw` gives another consumer the same tastes. Only every `stride`th search is visited.
 */
export function forEachOffer(
  { design, integration }: Parts,
  { searches, consumer }: Encounter,
  visit: (offer: Offer, search: number, weight: number, draw: (other: Consumer) => void) => void,
  stride = 1,
): void {
  const rule = tasteRule(integration, design.random.length);
  let point = 0;
  let kind = 0;
  const draw = (drawn: Consumer): void => {
    drawn.kind = kind;
    drawn.draw(rule.points, point * design.random.length);
  };
  for (let search = 0; search < searches.ids.length; search += stride) {
    consumer.meet(search, search + 1);
    for (kind = 0; kind < consumer.kinds.length; kind++) {
      const { logShare } = consumer.kinds[kind];
      point = firstPoint(rule, search);
      for (const end = point + rule.count; point < end; point++) {
        draw(consumer);
        consumer.shocks.load(consumer.view(search));
        visit(consumer.offer, search, Math.exp(rule.logWeights[point] + logShare), draw);
      }
    }
  }
}

/** @param needsPlainRules whether the caller has no formula for a free click or for discovery either */
export function requireFormula({ design }: Parts, caller: string, needsPlainRules = true): void {
  const cause =
    (!design.listShock && "no shock on the list") ||
    (needsPlainRules && design.freeFirstClick && "a free first click") ||
    (needsPlainRules && design.discovery && "discovery");
  if (!cause) return;
  throw new TwosidedError(
    "unsupported",
    `${caller} has no formula for a model with ${cause}. Average over simulate instead.`,
  );
}

/** With instruments, a price in the log says something of demand, and one that the caller chose says nothing. */
export function requireObservedPrice(
  { design }: Parts,
  caller: string,
  observedPrice?: string,
): void {
  if (!design.firstStage || observedPrice !== undefined) return;
  throw new TwosidedError(
    "invalid-option",
    `${caller}: a model with instruments needs "observedPrice", the column of prices as sellers set them. If you have changed no price, pass observedPrice: "${design.price}".`,
  );
}

export function requireMoney({ design, structure }: Pick<Parts, "design" | "structure">): void {
  if (structure[PRICE] < 0) return;
  const cause =
    design.price === null ? "has no price" : `has a price coefficient of ${structure[PRICE]}`;
  throw new TwosidedError(
    "not-identified",
    `The model ${cause}, so utility has no value in money.`,
  );
}
