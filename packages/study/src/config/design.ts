import type { Table } from "@twosided/core-math";
import {
  featureScope,
  idColumns,
  indicators,
  isSameName,
  named,
  within,
  withGapsMarked,
  type Feature,
} from "./features";
import { applied, asNumber, configError, numericInputs, type Formula } from "./formula";
import { FUNCTIONS } from "./operations";
import { PRICE_FEATURES } from "./price-features";
import { LEVELS, type Config, type Level } from "./schema";

/** A config, with its defaults settled and its formulas compiled. */
export interface Design {
  config: Config;
  /** `random` holds the features with a random coefficient, whether or not they are also terms. */
  demand: Record<Exclude<keyof Config["demand"], "correlated">, Feature[]>;
  /** What each level adds to the one before. */
  levels: Record<Level, Feature[]>;
  periods: Feature[];
  /** Absent unless the config names them. */
  groups?: Feature[];
  costs: Record<"controls" | "own" | "rivals", Feature[]> & { class?: Feature };
  /** The file's columns: all that are used, and those that keep their spelling, or must be numbers, complete, or the same in a search. */
  columns: Record<"used" | "labels" | "numeric" | "complete" | "sameInSearch", string[]>;
}

const LOG_PRICE: Feature = { name: "logPrice", formula: PRICE_FEATURES.logPrice };

/** The coefficients of every model of search, which may be random too. */
export const OWN_COEFFICIENTS = ["price", "outside", "searchCost"];
export const USUAL_RANDOM = ["price", "searchCost"];

function distinct(features: Feature[]): Feature[] {
  return [...new Map(features.map((feature) => [feature.name, feature])).values()];
}

function refuseRepeats(place: string, names: string[]): void {
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) throw configError(`In ${place}: "${repeated}" is named twice.`);
}

function withoutPrice(name: string, formula: Formula): Formula {
  if (!formula.price) return formula;
  throw configError(`"${name}" depends on the price, which enters the model by itself`);
}

function columnsOf(
  config: Config,
  { demand, levels, periods, groups = [], costs }: Omit<Design, "config" | "columns">,
): Design["columns"] {
  const { columns: roles, sameInSearch, categories, notFromPrice } = config;
  const inputsOf = (features: Feature[]): Formula["inputs"] =>
    features.flatMap(({ formula }) => formula.inputs);
  const terms = [...Object.values(demand), costs.controls, costs.own, costs.rivals].flat();
  const inputs = [
    ...[...terms, ...Object.values(levels).flat()].flatMap(({ name, formula }) =>
      within(`"${name}"`, () => numericInputs(formula)),
    ),
    ...inputsOf([...periods, ...groups, ...(costs.class ? [costs.class] : [])]),
  ];
  const bySearch = inputsOf([...demand.priceShifters, ...periods, ...groups]).filter(
    ({ column, byRow }) => byRow && column !== roles.date,
  );
  const list = (from: Formula["inputs"], ...others: (string | undefined)[]): string[] => [
    ...new Set([...others.flatMap((name) => name ?? []), ...from.map(({ column }) => column)]),
  ];
  const { market, nights, quantity, randomOrder, paid } = roles;
  const numeric = list(
    inputs.filter(({ asNumber }) => asNumber),
    paid,
  );
  const traits = [...periods, ...groups, ...(costs.class ? [costs.class] : [])].map(
    ({ formula }) => formula.column,
  );
  const isQuantity = (name: string): boolean =>
    [...numeric, nights, quantity, randomOrder, roles.date].some((other) =>
      isSameName(name, other),
    );
  const otherLabels = list([], ...traits, ...sameInSearch).filter((name) => !isQuantity(name));
  return {
    // With a misspelt category, a column of codes would pass for a number.
    used: list(inputs, ...Object.values(roles), ...sameInSearch, ...categories, ...notFromPrice),
    labels: list([], ...idColumns(config), ...categories, ...otherLabels),
    numeric,
    complete: list(inputsOf([...terms, ...periods]).filter(({ isNeeded }) => isNeeded)),
    sameInSearch: list(bySearch, market, nights, quantity, randomOrder, ...sameInSearch),
  };
}

/** Every feature that some step uses. */
export function featuresOf({ demand, levels, periods, groups = [], costs }: Design): Feature[] {
  return [demand, levels, { periods, groups }, costs].flatMap(Object.values).flat().filter(Boolean);
}

/** @param source the file's columns, which say what categories and gaps there are */
export function designOf(config: Config, source?: Table): Design {
  const { columns: roles, demand, levels, costs } = config;
  const lookUp = featureScope(config);
  const expand = (name: string): Feature[] =>
    config.categories.some((category) => isSameName(name, category))
      ? indicators(name, lookUp(name), source)
      : [named(name, asNumber(lookUp(name)))];

  const terms = (place: string, names: string[]): Feature[] =>
    within(place, () =>
      names.flatMap((name) => {
        withoutPrice(name, lookUp(name));
        const isPlainColumn = !Object.hasOwn(config.features, name);
        return expand(name).flatMap((term) => withGapsMarked(term, isPlainColumn ? source : {}));
      }),
    );
  const rankerFeatures = (level: Level, names: string[]): Feature[] =>
    within(`levels.${level}`, () =>
      names.flatMap((name) => {
        const { price, column } = lookUp(name);
        if (price !== "other") return expand(name);
        if (column !== undefined) return [LOG_PRICE];
        throw configError(
          `the study must know how "${name}" moves with the price, so it may use that only as one of ${Object.keys(PRICE_FEATURES).join(", ")}, plus or minus other terms`,
        );
      }),
    );
  const label = (place: string, name: string): Feature =>
    within(place, () => ({ name, formula: withoutPrice(name, lookUp(name)) }));

  const personal = LEVELS.slice(1).flatMap((level) => levels[level] ?? []);
  const ofProduct = [...demand.visible, ...demand.hidden].filter(
    (name) => !personal.includes(name),
  );
  refuseRepeats("demand", [...demand.visible, ...demand.hidden]);
  for (const list of ["priceShifters", "beliefs", "fees", "instruments", "random"] as const)
    refuseRepeats(`demand.${list}`, demand[list] ?? []);
  const revealed = demand.beliefs?.find((name) => demand.hidden.includes(name));
  if (revealed) throw configError(`In demand.beliefs: "${revealed}" is hidden until a click.`);
  const valued = [...demand.visible, ...demand.hidden, ...demand.priceShifters];
  const notExcluded = demand.instruments.find((name) => valued.includes(name));
  if (notExcluded)
    throw configError(`In demand.instruments: "${notExcluded}" is also a term of demand.`);
  const { random = USUAL_RANDOM, correlated = [] } = demand;
  refuseRepeats("demand.correlated", correlated.flat());
  const unvaried = correlated.flat().find((name) => !random.includes(name));
  if (unvaried) throw configError(`In demand.correlated: "${unvaried}" is not in demand.random.`);
  const randomTerm = (name: string): Feature[] => {
    if (OWN_COEFFICIENTS.includes(name)) return [];
    if (!config.categories.some((category) => isSameName(name, category)))
      return terms("demand.random", [name]).slice(0, 1);
    throw configError(`In demand.random: "${name}" is a category. Name a feature for each value.`);
  };
  refuseRepeats("levels", [...(levels.features ?? []), ...personal]);
  refuseRepeats("columns", [roles.search, roles.product, roles.slot, roles.price]);
  const month = (date: string): Feature => ({
    name: "month",
    formula: applied(FUNCTIONS.month, [lookUp(date)]),
  });

  const parts = {
    demand: {
      visible: terms("demand.visible", demand.visible),
      hidden: terms("demand.hidden", demand.hidden),
      priceShifters: terms("demand.priceShifters", demand.priceShifters),
      beliefs: terms("demand.beliefs", demand.beliefs ?? demand.visible),
      fees: terms("demand.fees", demand.fees),
      instruments: terms("demand.instruments", demand.instruments),
      random: random.flatMap(randomTerm),
    },
    levels: Object.fromEntries(
      LEVELS.map((level, index) => {
        const features = rankerFeatures(level, levels[level] ?? ofProduct);
        // Sellers answer to the effect of price on rank, so every ranker sees the price.
        return [level, distinct(index === 0 ? [...features, LOG_PRICE] : features)];
      }),
    ) as Design["levels"],
    periods:
      config.periods?.map((name) => label("periods", name)) ??
      (roles.date ? [month(roles.date)] : []),
    groups: config.groups?.map((name) => label("groups", name)),
    costs: {
      class: costs.class === undefined ? undefined : label("costs.class", costs.class),
      controls: terms("costs.controls", costs.controls ?? ofProduct),
      own: terms("costs.own", costs.own ?? ofProduct),
      rivals: terms("costs.rivals", costs.rivals ?? ofProduct),
    },
  };
  return { config, ...parts, columns: columnsOf(config, parts) };
}
