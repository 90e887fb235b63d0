// The parts of the built-in score, written as formulas so that a design can be read, and served.
// Symbols: docs/notation.md#sequential-search.
import { groupRows, mean, sum, type Column, type Id } from "@twosided/core-math";
import type { SearchDemand } from "@twosided/search-demand";
import { categoryOf, isSameName, type Feature } from "../config/features";
import { configError } from "../config/formula";
import type { Config } from "../config/schema";
import { featureColumns, type Log } from "../log/log";
import type { Model } from "../markets/markets";
import type { CheckedPolicy, Selection } from "../policies/schema";
import { need } from "../step";
import type { Ingredient } from "./schema";

export interface Part {
  formula: string;
  /** Is added to the formula, by product. */
  productScores?: Record<string, number>;
}

const DIGITS = 5;

export function rounded(value: number): number {
  return Number(value.toPrecision(DIGITS));
}

function reference(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) && !["true", "false", "null", "this"].includes(name)
    ? name
    : `column(${JSON.stringify(name)})`;
}

export function weightedSum(terms: [weight: number, formula: string][]): string {
  const written = terms
    .filter(([weight]) => weight !== 0)
    .map(([weight, formula]) => `${weight < 0 ? "-" : "+"} ${Math.abs(weight)} * ${formula}`);
  return written.join(" ").replace(/^\+ /, "").replace(/^- /, "-") || "0";
}

/** One value of a category. Gaps count as a value of their own, which the log may or may not also spell out. */
function indicatorFormula(category: string, value: string, cells: Column): string {
  const test = `${reference(category)} == ${JSON.stringify(value)}`;
  if (value !== categoryOf(null)) return `fill(${test}, 0)`;
  return Array.from(cells).includes(value)
    ? `fill(${test}, 1)`
    : `isMissing(${reference(category)})`;
}

/** A term of demand, which may be one value of a category, or the marker of a column's gaps. */
function termFormula({ config, learned }: Log["design"], { name, formula }: Feature): string {
  const { visible, hidden, priceShifters } = config.demand;
  const category = [...visible, ...hidden, ...priceShifters].find(
    (given) =>
      name.startsWith(`${given}=`) && config.categories.some((one) => isSameName(given, one)),
  );
  if (category) {
    const cells = learned()[formula.inputs[0].column];
    return indicatorFormula(category, name.slice(category.length + 1), cells);
  }
  const plain = reference(name.replace(/( \(feature\))?(:missing)?$/, ""));
  if (name.endsWith(":missing")) return `isMissing(${plain})`;
  return formula.inputs.every(({ isNeeded }) => !isNeeded) ? `fill(${plain}, 0)` : plain;
}

/** Tests whether a column describes the search: it varies between searches, and never within one. */
function searchTest(log: Log): (values: Column) => boolean {
  const { groupOf, ids } = groupRows({ search: log.search }, "search");
  return (values) => {
    const bySearch = new Array(ids.length);
    groupOf.forEach((search, row) => (bySearch[search] = values[row]));
    return (
      new Set(bySearch).size > 1 &&
      groupOf.every((search, row) => Object.is(bySearch[search], values[row]))
    );
  };
}

function fittedDemand({ demand }: Model): SearchDemand {
  const { model, isOwn } = need(demand);
  if (!isOwn) return model as SearchDemand;
  throw configError(
    'The weights "utility" and "match" need the demand that the study fits. With a model of your own, leave them out, or write a "score" under "policy".',
  );
}

/**
 * A consumer's expected utility is Σ βₖ xₖ + effect + α exp(π · (z − z̄)) · price. `utility` is the part
 * that all consumers share, at their mean slope in price. `match` is the rest.
 */
function utilityParts(model: Model): Record<"utility" | "match", Part> {
  const demand = fittedDemand(model);
  const { log } = model.sample;
  const { config, demand: terms } = log.design;
  const estimates = new Map(demand.coefficients.map(({ term, estimate }) => [term, estimate]));
  const estimated = (features: Feature[], prefix = ""): [number, string][] =>
    features.map((term) => [
      rounded(estimates.get(prefix + term.name) ?? 0),
      termFormula(log.design, term),
    ]);
  const describesSearch = searchTest(log);
  const isPersonal = ({ formula }: Feature): boolean =>
    formula.inputs.some(({ column }) => describesSearch(log.source[column]));
  // A term that is the same for a whole list cannot change its order.
  const qualities = [...terms.visible, ...terms.hidden].filter(
    (term) => !describesSearch(featureColumns(log, [term])[term.name]),
  );

  const shifters = terms.priceShifters.filter(({ name }) => estimates.has(`price:${name}`));
  const shifts = estimated(shifters, "price:");
  const traits = Object.values(featureColumns(log, shifters)) as Float64Array[];
  const factors = log.price.map((_, row) =>
    Math.exp(sum(shifts.map(([weight], k) => weight * traits[k][row]))),
  );
  const { shifterMeans } = demand.toJSON().design;
  const centre = Math.exp(sum(shifts.map(([weight], k) => weight * shifterMeans[k])));
  const slope = (estimates.get("price") as number) / centre;
  const price = reference(config.columns.price);
  const personalPrice = `(exp(${weightedSum(shifts)}) - ${rounded(mean(factors))}) * ${price}`;

  const effects = demand.productEffects();
  const usual = effects.length > 0 ? mean(effects.map(({ seen, revealed }) => seen + revealed)) : 0;
  return {
    utility: {
      formula: weightedSum([
        ...estimated(qualities.filter((term) => !isPersonal(term))),
        [rounded(slope * mean(factors)), price],
      ]),
      productScores: Object.fromEntries(
        effects.map(({ product, seen, revealed }) => [product, rounded(seen + revealed - usual)]),
      ),
    },
    match: {
      formula: weightedSum([
        ...estimated(qualities.filter(isPersonal)),
        [shifters.length > 0 ? rounded(slope) : 0, personalPrice],
      ]),
    },
  };
}

function selectionFormula({ columns }: Config, { products, sellers, where }: Selection): string {
  const among = (column: string, ids?: Id[]): string | undefined =>
    ids?.map((id) => `${reference(column)} == ${JSON.stringify(id)}`).join(" || ");
  const tests = [
    among(columns.product, products),
    among(columns.seller ?? columns.product, sellers),
    where,
  ];
  return tests.flatMap((test) => (test ? `(${test})` : [])).join(" && ");
}

/** What the platform earns on a sale. */
function commissionPart(model: Model, rules: CheckedPolicy["commission"] = []): Part {
  const { config } = model.sample.log.design;
  const rate = rules.reduce((earlier, rule) => {
    const test = selectionFormula(config, rule);
    const value = String(rule.value);
    return test && value !== earlier ? `(${test} ? ${value} : ${earlier})` : value;
  }, String(model.commission));
  return { formula: rate === "0" ? rate : `${rate} * ${reference(config.columns.price)}` };
}

export function partOf(name: Ingredient, model: Model, policy: CheckedPolicy): Part {
  if (name === "price") return { formula: "logPrice" };
  return name === "commission"
    ? commissionPart(model, policy.commission)
    : utilityParts(model)[name];
}
