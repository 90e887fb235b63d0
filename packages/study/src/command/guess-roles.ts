import { isMissing, sum, type Column, type Table } from "@twosided/core-math";
import { dateColumn, standardName } from "@twosided/datasets";
import type { Config } from "../config/schema";
import { numbersIn, unlessRefused } from "../log/try-column";

export type Role = keyof Config["columns"];
export type Roles = Partial<Record<Role, string>>;

/** The names that logs give each role, the likeliest first. */
const USUAL_NAMES: Record<Role, string> = {
  search: "search srch query qid request impression session",
  product: "product item sku listing prop hotel offer isbn asin doc",
  slot: "slot position rank pos",
  price: "price unitprice listedprice shownprice pricepernight",
  clicked: "clicked click clickout opened",
  purchased: "purchased purchase bought buy booked booking ordered order converted",
  market: "market destination category cat segment city town genre region",
  seller: "seller merchant vendor owner host firm supplier",
  randomOrder: "randomorder random rnd randomized randomised shuffled",
  date: "date datetime day timestamp time",
  nights: "nights lengthofstay",
  quantity: "quantity qty",
  paid: "paid amountpaid grossbookings",
  name: "name title productname itemname",
};
/** Words that say how a column is kept, and not what it means. */
const AFFIXES = /^(is|was|has|srch|search)_(?!id$)|_(id|bool|flag|usd|eur|gbp)$/g;

export function isConstantWithin(values: Column, ids: Column): boolean {
  const first = new Map<unknown, unknown>();
  for (let row = 0; row < values.length; row++) {
    if (!first.has(ids[row])) first.set(ids[row], values[row]);
    else if (!Object.is(first.get(ids[row]), values[row])) return false;
  }
  return true;
}

/** Stops counting once it is past `most`. */
export function distinctCount(values: Column, most = Infinity): number {
  const seen = new Set<unknown>();
  for (let row = 0; row < values.length && seen.size <= most; row++) seen.add(values[row]);
  return seen.size;
}

function isDistinctWithin(values: Column, ids: Column): boolean {
  return (
    new Set(Array.from(values, (value, row) => `${ids[row]}\0${value}`)).size === values.length
  );
}

function holdsDates(table: Table, name: string): boolean {
  return (["day-first", "month-first"] as const).some((order) =>
    unlessRefused(() => dateColumn(table, name, order)),
  );
}

export function rolesByName(table: Table): Roles {
  const names = Object.keys(table);
  const stems = names.map((name) =>
    standardName(name.replace(/(?<=[a-z])(?=[A-Z])/g, "_"))
      .replace(AFFIXES, "")
      .replaceAll("_", ""),
  );
  const found: Roles = {};
  for (const [role, usual] of Object.entries(USUAL_NAMES)) {
    const name = usual
      .split(" ")
      .map((stem) => names[stems.indexOf(stem)])
      // A "day" may be a weekday, and a "time" a duration.
      .find((each) => each !== undefined && (role !== "date" || holdsDates(table, each)));
    if (name !== undefined) found[role as Role] = name;
  }
  return found;
}

/** The roles that no name told, where the values show them. */
export function rolesByValue(table: Table, named: Roles): Roles {
  const guessed: Roles = {};
  const columnOf = (role: Role): Column | undefined => table[named[role] ?? guessed[role] ?? ""];
  const free = (): string[] =>
    Object.keys(table).filter(
      (name) =>
        ![...Object.values(named), ...Object.values(guessed)].includes(name) &&
        !Array.prototype.some.call(table[name], isMissing),
    );
  function guess(role: Role, fits: (values: Column, name: string) => boolean): void {
    const name = columnOf(role) ? undefined : free().find((each) => fits(table[each], each));
    if (name !== undefined) guessed[role] = name;
  }
  const isSlot = (values: Column, search: Column): boolean => {
    const cells = Array.from(values);
    const isPlace = (cell: unknown): boolean => Number.isInteger(cell) && (cell as number) >= 0;
    const tops = [0, 1].map((top) => cells.filter((cell) => cell === top).length);
    return (
      cells.every(isPlace) &&
      2 * Math.max(...tops) > distinctCount(search) &&
      isDistinctWithin(values, search)
    );
  };
  // The rows of a search mostly stand together.
  guess("search", (values) => {
    const runs = Array.from(values).filter((value, row) => value !== values[row - 1]).length;
    const slot = columnOf("slot");
    return (
      runs > 2 &&
      2 * runs <= values.length &&
      runs === distinctCount(values) &&
      (!slot || isDistinctWithin(slot, values))
    );
  });
  const search = columnOf("search");
  if (!search) return guessed;
  guess("slot", (values) => isSlot(values, search));
  guess(
    "product",
    (values) => isDistinctWithin(values, search) && distinctCount(values) < values.length,
  );
  guess(
    "date",
    (values, name) =>
      isConstantWithin(values, search) && typeof values[0] === "string" && holdsDates(table, name),
  );
  const product = columnOf("product");
  if (product)
    guess(
      "market",
      (values) =>
        distinctCount(values) > 1 &&
        isConstantWithin(values, search) &&
        isConstantWithin(values, product),
    );

  // A purchase needs a click, and a search ends in one at most.
  const flagsOf = (name: string): Float64Array | undefined => {
    const values = numbersIn(table[name]);
    const isOutcome =
      values?.every((value) => value === 0 || value === 1) &&
      !isConstantWithin(values, search) &&
      !(product && isConstantWithin(values, product));
    return isOutcome ? values : undefined;
  };
  const isClickOf = (click: string, purchase: string): boolean => {
    const [clicks, purchases] = [click, purchase].map(flagsOf);
    if (click === purchase || !clicks || !purchases) return false;
    const buyers = Array.from(search).filter((_, row) => purchases[row]);
    return (
      purchases.every((bought, row) => bought <= clicks[row]) &&
      new Set(buyers).size === sum(purchases)
    );
  };
  const candidates = (role: Role): string[] =>
    named[role] ? [named[role]] : free().filter(flagsOf);
  const purchases = candidates("purchased");
  guess("clicked", (_, name) => purchases.some((purchase) => isClickOf(name, purchase)));
  const click = named.clicked ?? guessed.clicked;
  if (click) guess("purchased", (_, name) => isClickOf(click, name));
  return guessed;
}
