import { isMissing, TwosidedError, type Column, type Table } from "@twosided/core-math";
import { standardName } from "@twosided/datasets";
import {
  applied,
  columnFormula,
  configError,
  constant,
  parseFormula,
  type Formula,
} from "./formula";
import { FUNCTIONS } from "./operations";
import { PRICE_FEATURES } from "./price-features";
import type { Config } from "./schema";

export interface Feature {
  name: string;
  formula: Formula;
}

export const MAX_CATEGORIES = 30;

/** The study's own columns and coefficients, which a feature must not replace. */
const RESERVED = new Set(
  [
    "search product market slot price nights clicked purchased randomOrder relevance perSpread",
    "fee weight outside lambda searchCost quantity cost costClass row searches seller period",
    "unitsSought rankShare salesFromFeatures count",
  ].flatMap((names) => names.split(" ")),
);

/** Says where in the config an error arose. */
export function within<Result>(place: string, run: () => Result): Result {
  try {
    return run();
  } catch (error) {
    const { code = "invalid-option", message } = error as TwosidedError;
    throw new TwosidedError(code, `In ${place}: ${message.replace(/\.$/, "")}.`);
  }
}

export function isSameName(a: string, b: string | undefined): boolean {
  return b !== undefined && standardName(a) === standardName(b);
}

/** Compiles the config's features, and returns the look-up of a feature or column by name. */
export function featureScope({ columns, features }: Config): (name: string) => Formula {
  const known = new Map<string, Formula>(Object.entries(PRICE_FEATURES));
  function lookUp(name: string): Formula {
    const found = known.get(name);
    if (found) return found;
    const { slot, clicked, purchased, paid, price, date } = columns;
    if ([slot, clicked, purchased, paid].some((outcome) => isSameName(name, outcome)))
      throw configError(`"${name}" is an outcome of the search, so no feature may use it`);
    const formula = columnFormula(date && isSameName(name, date) ? date : name);
    if (isSameName(name, price)) formula.price = "other";
    known.set(name, formula);
    return formula;
  }
  for (const [name, text] of Object.entries(features)) {
    within(`features.${name}`, () => {
      if (Object.hasOwn(PRICE_FEATURES, name)) throw configError("that feature is built in");
      known.set(name, parseFormula(text, lookUp));
    });
  }
  return lookUp;
}

export function named(name: string, formula: Formula): Feature {
  return { name: RESERVED.has(name) ? `${name} (feature)` : name, formula };
}

export function categoryOf(value: unknown): string {
  return isMissing(value) ? "unknown" : String(value);
}

/** The column's distinct categories, in order. */
export function categoriesIn(name: string, values: Column): string[] {
  const found = new Set<string>();
  for (let row = 0; row < values.length; row++) {
    if (found.add(categoryOf(values[row])).size > MAX_CATEGORIES)
      throw new TwosidedError("too-large", `"${name}" has over ${MAX_CATEGORIES} categories.`);
  }
  const spellings = new Map<string, string>();
  for (const category of found) {
    // Where text first turns up late in a long file, the reader has made 4 of the 4.0 before it.
    const plain = category
      .normalize("NFKC")
      .toLowerCase()
      .replace(/(?<=\d)[.,]0+$|\.$/, "");
    const other = spellings.get(plain);
    if (other !== undefined) {
      const problem = `has both "${other}" and "${category}", which may be one category`;
      throw new TwosidedError(
        "invalid-data",
        `"${name}" ${problem}. Spell them alike, or further apart.`,
      );
    }
    spellings.set(plain, category);
  }
  return [...found].sort(new Intl.Collator("en", { numeric: true }).compare);
}

/** An indicator for each category but the first. Without the data, one stands for them all. */
export function indicators(name: string, formula: Formula, source?: Table): Feature[] {
  if (formula.column === undefined) throw configError(`the category "${name}" must be a column`);
  const categories = source ? categoriesIn(name, source[formula.column]).slice(1) : ["any"];
  return categories.map((category) => ({
    name: `${name}=${category}`,
    formula: {
      inputs: [{ ...formula.inputs[0], isNeeded: false }],
      compute: (_, valueOf) =>
        Float64Array.from(valueOf(formula), (value) => +(categoryOf(value) === category)),
    },
  }));
}

/** A column with gaps enters a linear model as its value or zero, and a marker of the gaps. */
export function withGapsMarked(feature: Feature, source?: Table): Feature[] {
  const { name, formula } = feature;
  const values = formula.column === undefined ? undefined : source?.[formula.column];
  if (!values || !Array.prototype.some.call(values, isMissing)) return [feature];
  return [
    { name, formula: applied(FUNCTIONS.fill, [formula, constant(0)]) },
    { name: `${name}:missing`, formula: applied(FUNCTIONS.isMissing, [formula]) },
  ];
}
