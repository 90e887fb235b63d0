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

/** The columns that name searches, products, sellers and markets. */
export function idColumns({ columns }: Pick<Config, "columns">): string[] {
  return [columns.search, columns.product, columns.seller, columns.market].flatMap(
    (name) => name ?? [],
  );
}

/** The parts of a config that give names their meaning in a formula. */
export type Vocabulary = Pick<Config, "columns" | "features" | "categories">;

/** Compiles the config's features, and returns the look-up of a feature or column by name. */
export function featureScope(config: Vocabulary): (name: string) => Formula {
  const { columns, features, categories } = config;
  const labels = new Set([...idColumns(config), ...categories].map(standardName));
  const known = new Map<string, Formula>(Object.entries(PRICE_FEATURES));
  function lookUp(name: string): Formula {
    const found = known.get(name);
    if (found) return found;
    const { slot, clicked, purchased, paid, price, date } = columns;
    if ([slot, clicked, purchased, paid].some((outcome) => isSameName(name, outcome)))
      throw configError(`"${name}" is an outcome of the search, so no feature may use it`);
    const formula = columnFormula(date && isSameName(name, date) ? date : name);
    formula.isLabel = labels.has(standardName(name));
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

/** Refuses two labels that differ only as typing does: in case, in spacing or in an ending. */
export function refuseLookalikes(
  name: string,
  labels: Iterable<string>,
  kind: string,
  ending = /\.$/,
): void {
  const spellings = new Map<string, string>();
  for (const label of labels) {
    const plain = label
      .normalize("NFKC")
      .toLowerCase()
      .trim()
      .replace(/\s+/g, " ")
      .replace(ending, "");
    const other = spellings.get(plain);
    if (other !== undefined) {
      const problem = `has both "${other}" and "${label}", which may be one ${kind}`;
      throw new TwosidedError(
        "invalid-data",
        `"${name}" ${problem}. Spell them alike, or further apart.`,
      );
    }
    spellings.set(plain, label);
  }
}

/** The column's distinct categories, in order. */
export function categoriesIn(name: string, values: Column): string[] {
  const found = new Set<string>();
  for (let row = 0; row < values.length; row++) {
    if (found.add(categoryOf(values[row])).size > MAX_CATEGORIES)
      throw new TwosidedError("too-large", `"${name}" has over ${MAX_CATEGORIES} categories.`);
  }
  // Joining two exports can leave the code 4 beside 4.0.
  refuseLookalikes(name, found, "category", /(?<=\d)[.,]0+$|\.$/);
  return [...found].sort(new Intl.Collator("en", { numeric: true }).compare);
}

function indicator(formula: Formula, category: string): Formula {
  return {
    inputs: [{ ...formula.inputs[0], isNeeded: false }],
    compute: (_, valueOf) =>
      Float64Array.from(valueOf(formula), (value) => +(categoryOf(value) === category)),
  };
}

/** Looks up a model's inputs, which may bear the names that the study gives its own features. */
export function inputScope(config: Config): (name: string) => Formula {
  const lookUp = featureScope(config);
  return (name) => {
    const column = config.categories.find((category) => name.startsWith(`${category}=`));
    if (column) return indicator(lookUp(column), name.slice(column.length + 1));
    const plain = name.replace(/ \(feature\)$/, "");
    return lookUp(RESERVED.has(plain) ? plain : name);
  };
}

/** An indicator for each category but the first. Without the data, one stands for them all. */
export function indicators(name: string, formula: Formula, source?: Table): Feature[] {
  if (formula.column === undefined) throw configError(`the category "${name}" must be a column`);
  const categories = source ? categoriesIn(name, source[formula.column]).slice(1) : ["any"];
  return categories.map((category) => ({
    name: `${name}=${category}`,
    formula: indicator(formula, category),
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
