import { indicesWhere, rowCount, takeRows, type Table } from "@twosided/core-math";
import { standardName } from "@twosided/datasets";
import { MAX_CATEGORIES } from "../config/features";
import { priceFollower } from "../log/price-functions";
import { numbersIn } from "../log/try-column";
import {
  distinctCount,
  isConstantWithin,
  rolesByName,
  rolesByValue,
  type Role,
  type Roles,
} from "./guess-roles";

const MEANINGS: Record<Role, string> = {
  search: "the id of a search",
  product: "the id of a product",
  slot: "the place on the page",
  price: "the price shown",
  clicked: "1 if it was clicked",
  purchased: "1 if it was bought",
  market: "products compete within it",
  seller: "who sets the price",
  randomOrder: "1 for a search in random order",
  date: "each month has its own prices",
  nights: "how many times the price is paid",
  quantity: "how many the consumer wants",
  paid: "the amount paid, with fees",
  name: "the product's name",
};
const REQUIRED = ["search", "product", "slot", "price", "clicked", "purchased"];
/** Roles and prices are judged by the start of a long log. */
const ROWS_JUDGED = 50_000;

type Use = "visible" | "traits" | "categories" | "fromPrice" | "unused";

/** Sorts the columns that have no role by what they could be, judging from their values alone. */
function sortOthers(table: Table, roles: Roles): Record<Use, string[]> {
  const sorted: Record<Use, string[]> = {
    visible: [],
    traits: [],
    categories: [],
    fromPrice: [],
    unused: [],
  };
  const [search, product] = [roles.search, roles.product].map((name) => name && table[name]);
  const [price, purchased] = [roles.price, roles.purchased].map(
    (name) => name && numbersIn(table[name]),
  );
  const others = Object.entries(table).filter(([name]) => !Object.values(roles).includes(name));
  const partners = Object.fromEntries([
    ...others,
    ...[roles.nights, roles.quantity].flatMap((name) => (name ? [[name, table[name]]] : [])),
  ]);
  const followsPrice =
    search && product && price
      ? priceFollower(
          { search, product, price },
          partners,
          indicesWhere(Math.min(price.length, ROWS_JUDGED), (row) => price[row] > 0),
        )
      : () => undefined;
  for (const [name, values] of others) {
    const numbers = numbersIn(table[name]);
    const count = distinctCount(values, MAX_CATEGORIES);
    // A numeral that the reader kept as text, such as 007, or 1.10 beside 1.1, is a code.
    const isCode =
      count <= MAX_CATEGORIES &&
      Array.isArray(values) &&
      values.some((cell) => typeof cell === "string" && /\d/.test(cell));
    // A value that only a purchase has would give the outcome away.
    const isOutcome =
      purchased &&
      Array.prototype.every.call(numbers ?? values, (cell, row) => !cell || purchased[row] === 1);
    const isId = /(^|_)id$/.test(standardName(name)) || /[a-z]I[dD]$/.test(name);
    if (count < 2 || isOutcome || isId || (!numbers && count > MAX_CATEGORIES))
      sorted.unused.push(name);
    else if (followsPrice(name)) sorted.fromPrice.push(name);
    else {
      if (!numbers || isCode) sorted.categories.push(name);
      (search && isConstantWithin(values, search) ? sorted.traits : sorted.visible).push(name);
    }
  }
  return sorted;
}

function quoted(name: string): string {
  const isPlain = /^[a-z_]\w*$/i.test(name) && !/^(true|false|null)$/i.test(name);
  return isPlain ? name : JSON.stringify(name);
}

/** A config for a log, as YAML, from its columns' names and values. It is a guess, for a person to check. */
export function draftConfig(table: Table): string {
  const start = takeRows(
    table,
    indicesWhere(Math.min(rowCount(table), ROWS_JUDGED), () => true),
  );
  const named = rolesByName(start);
  const guessed = rolesByValue(start, named);
  const roles = { ...named, ...guessed };
  const { visible, traits, categories, fromPrice, unused } = sortOthers(table, roles);
  const list = (names: string[]): string => `[${names.map(quoted).join(", ")}]`;
  const columns = Object.entries(MEANINGS).map(([role, meaning]) => {
    const name = roles[role as Role];
    const doubt = role in guessed ? "; a guess from its values" : "";
    if (name !== undefined) return `  ${role}: ${quoted(name)} # ${meaning}${doubt}`;
    return REQUIRED.includes(role)
      ? `  ${role}: # FILL IN: ${meaning}`
      : `  # ${role}: # ${meaning}`;
  });
  const startsAtZero = roles.slot && Array.prototype.includes.call(table[roles.slot], 0);
  const shifters = traits.filter((name) => distinctCount(table[name], 2) <= 2);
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
    ...(fromPrice.length > 0
      ? [`# Not used, as they seem to be computed from the price: ${list(fromPrice)}`]
      : []),
    ...(unused.length > 0 ? [`# Not used: ${list(unused)}`] : []),
    "policies:",
    "  dearer: { commission: 0.2 }",
    "",
  ].join("\n");
}
