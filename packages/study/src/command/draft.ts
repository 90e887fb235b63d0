import { isMissing, type Column, type Table } from "@twosided/core-math";
import { standardName } from "@twosided/datasets";
import { MAX_CATEGORIES } from "../config/features";
import type { Config } from "../config/schema";

type Role = keyof Config["columns"];

/** For each role: what it holds, and the names that logs give it, the likeliest first. */
const ROLES: Record<Role, [meaning: string, names: string]> = {
  search: ["the id of a search", "search srch query qid request impression session"],
  product: ["the id of a product", "product item sku listing prop hotel offer isbn asin doc"],
  slot: ["the place on the page", "slot position rank pos"],
  price: ["the price shown", "price"],
  clicked: ["1 if it was clicked", "clicked click clickout opened"],
  purchased: [
    "1 if it was bought",
    "purchased purchase bought buy booked booking ordered order converted",
  ],
  market: [
    "products compete within it",
    "market destination category cat segment city town genre region",
  ],
  seller: ["who sets the price", "seller merchant vendor owner host firm supplier"],
  randomOrder: [
    "1 for a search in random order",
    "randomorder random rnd randomized randomised shuffled",
  ],
  date: ["each month has its own prices", "date datetime day timestamp time"],
  nights: ["how many times the price is paid", "nights lengthofstay"],
  quantity: ["how many the consumer wants", "quantity qty"],
  paid: ["the amount paid, with fees", "paid amountpaid"],
  name: ["the product's name", "name title productname itemname"],
};
const REQUIRED = ["search", "product", "slot", "price", "clicked", "purchased"];
/** Words that say how a column is kept, and not what it means. */
const AFFIXES = /^(is|was|has|srch|search)_(?!id$)|_(id|bool|flag|usd|eur|gbp)$/g;

function findRoles(names: string[]): Partial<Record<Role, string>> {
  const stems = names.map((name) =>
    standardName(name.replace(/(?<=[a-z])(?=[A-Z])/g, "_"))
      .replace(AFFIXES, "")
      .replaceAll("_", ""),
  );
  const found: Partial<Record<Role, string>> = {};
  for (const [role, [, usual]] of Object.entries(ROLES)) {
    const stem = usual.split(" ").find((name) => stems.includes(name));
    if (stem) found[role as Role] = names[stems.indexOf(stem)];
  }
  return found;
}

function isConstantWithin(values: Column, ids: Column | undefined): boolean {
  if (!ids) return false;
  const first = new Map<unknown, unknown>();
  for (let row = 0; row < values.length; row++) {
    if (!first.has(ids[row])) first.set(ids[row], values[row]);
    else if (!Object.is(first.get(ids[row]), values[row])) return false;
  }
  return true;
}

function distinctCount(values: Column): number {
  const seen = new Set<unknown>();
  for (let row = 0; row < values.length && seen.size <= MAX_CATEGORIES; row++)
    seen.add(values[row]);
  return seen.size;
}

/** Sorts the columns that have no role by what they could be, judging from their values alone. */
function sortOthers(
  table: Table,
  roles: Partial<Record<Role, string>>,
): Record<"visible" | "traits" | "categories" | "unused", string[]> {
  const sorted = {
    visible: [] as string[],
    traits: [] as string[],
    categories: [] as string[],
    unused: [] as string[],
  };
  const [search, purchased] = [roles.search, roles.purchased].map((name) =>
    name ? table[name] : undefined,
  );
  for (const [name, values] of Object.entries(table)) {
    if (Object.values(roles).includes(name)) continue;
    const cells = values as unknown[];
    const count = distinctCount(values);
    const isText = Array.prototype.some.call(
      cells,
      (cell) => typeof cell === "string" && cell !== "",
    );
    // A value that only a purchase has would give the outcome away.
    const isOutcome =
      purchased &&
      Array.prototype.every.call(
        cells,
        (cell, row) => !cell || isMissing(cell) || Number(purchased[row]) === 1,
      );
    if (
      count < 2 ||
      isOutcome ||
      /(^|_)id$/.test(standardName(name)) ||
      (isText && count > MAX_CATEGORIES)
    ) {
      sorted.unused.push(name);
      continue;
    }
    if (isText) sorted.categories.push(name);
    (isConstantWithin(values, search) ? sorted.traits : sorted.visible).push(name);
  }
  return sorted;
}

function quoted(name: string): string {
  const isPlain = /^[a-z_]\w*$/i.test(name) && !/^(true|false|null)$/i.test(name);
  return isPlain ? name : JSON.stringify(name);
}

/** A config for a log, as YAML, from its columns' names and values. It is a guess, for a person to check. */
export function draftConfig(table: Table): string {
  const roles = findRoles(Object.keys(table));
  const { visible, traits, categories, unused } = sortOthers(table, roles);
  const list = (names: string[]): string => `[${names.map(quoted).join(", ")}]`;
  const columns = Object.entries(ROLES).map(([role, [meaning]]) => {
    const name = roles[role as Role];
    if (name !== undefined) return `  ${role}: ${quoted(name)} # ${meaning}`;
    return REQUIRED.includes(role)
      ? `  ${role}: # FILL IN: ${meaning}`
      : `  # ${role}: # ${meaning}`;
  });
  const startsAtZero = roles.slot && Array.prototype.includes.call(table[roles.slot], 0);
  const shifters = traits.filter((name) => distinctCount(table[name]) <= 2);
  return [
    "# A draft, from the names and values of the log's columns. Check every line, then run `twosided check`.",
    "columns:",
    ...columns,
    ...(startsAtZero ? ["firstSlot: 0"] : []),
    "commission: 0.1 # the platform's share of revenue today; the log cannot say",
    `categories: ${list(categories)} # each value enters as an indicator`,
    "demand:",
    "  # These differ within a list. Move each to where it belongs, and delete what consumers never see.",
    `  visible: ${list(visible)} # seen on the list`,
    "  hidden: [] # seen only after a click",
    "  instruments: [] # move prices and not demand, as a seller's costs do",
    `  priceShifters: ${list(shifters)} # traits of a search that change the sensitivity to price`,
    "levels:",
    `  personalized: ${list(traits)} # what a personal ranker may also see`,
    ...(unused.length > 0 ? [`# Not used: ${list(unused)}`] : []),
    "policies:",
    "  dearer: { commission: 0.2 }",
    "",
  ].join("\n");
}
