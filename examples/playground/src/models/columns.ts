// Guesses what each column of a click log is for. The page shows every guess, and lets it be changed.
import { isMissing, type Column, type Table } from "@twosided/core-math";
import type { Term } from "@twosided/search-demand";

/** For each role, patterns for a name in lower case without punctuation, the surest first. */
const ROLE_NAMES = {
  search: [/^(search|srch|query|request)(id|no|key)?$/, /^(qid|(session|visit|list)(id)?)$/],
  clicked: [/^(is|was|has)?click(ed|s|bool|flag|out)?$/],
  purchased: [/^(is|was|has)?(purchased?|book(ed|ing)?|bought|conver(ted|sion))(bool|flag)?$/],
  price: [/^price(usd|eur|gbp)?$/, /^(nightly|display|list|unit|room)(price|rate)|^pricepernight/],
  slot: [/^(slot|position|pos)$/, /^(list|page|display)?(rank|position)$/],
  randomOrder: [/^(is)?random(order|bool|ised|ized)?$/],
};

export type Role = keyof typeof ROLE_NAMES;
export type Roles = Record<Role, string | null>;

export interface Guess {
  roles: Roles;
  /** The columns that could be features, and those of them that probably are. */
  candidates: string[];
  features: string[];
}

const FEATURE_NAME = /star|review|rating|score|promo|brand|match|quality|distance/;
/** Ids, and what is recorded after the choice, would give a confident and meaningless fit. */
const NO_FEATURE_NAME = /click|book|purchas|relevance|label|hist|affinity/;
const MAX_GUESSED_FEATURES = 8;
const MAX_LEVELS = 30;

const plain = (name: string): string => name.toLowerCase().replaceAll(/[^a-z0-9]/g, "");
export const isNumeric = (column: Column): column is Float64Array => column instanceof Float64Array;

function soundsLikeFeature(name: string): boolean {
  return FEATURE_NAME.test(plain(name)) && !NO_FEATURE_NAME.test(plain(name));
}

/** Columns that would have been guessed as features, but for some text in them. */
export function textFeatures(table: Table): string[] {
  return Object.keys(table).filter((name) => soundsLikeFeature(name) && !isNumeric(table[name]));
}

function couldBeFeature(column: Column): boolean {
  const levels = new Set<unknown>();
  for (let row = 0; row < column.length && levels.size <= MAX_LEVELS; row++) {
    if (!isMissing(column[row])) levels.add(column[row]);
  }
  return levels.size > 1 && (isNumeric(column) || levels.size <= MAX_LEVELS);
}

export function guessColumns(table: Table): Guess {
  const names = Object.keys(table);
  const roles = Object.fromEntries(
    Object.entries(ROLE_NAMES).map(([role, patterns]) => [
      role,
      patterns.flatMap((pattern) => names.filter((name) => pattern.test(plain(name))))[0] ?? null,
    ]),
  ) as Roles;
  const candidates = names.filter((name) => couldBeFeature(table[name]));
  const features = candidates.filter((name) => soundsLikeFeature(name) && isNumeric(table[name]));
  return { roles, candidates, features: features.slice(0, MAX_GUESSED_FEATURES) };
}

/** Text enters by level, and gaps get an indicator of their own. */
export function termOf(table: Table, column: string): Term {
  const missing = Array.prototype.some.call(table[column], isMissing);
  return { column, categorical: !isNumeric(table[column]), missing };
}
