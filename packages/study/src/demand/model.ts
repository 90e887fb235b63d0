import { rowCount, type Table } from "@twosided/core-math";
import { crossProducts, findCollinear } from "@twosided/core-math/internal";
import type { DefineOptions, FitOptions } from "@twosided/search-demand";
import { OWN_COEFFICIENTS, USUAL_RANDOM, type Design } from "../config/design";
import type { Feature } from "../config/features";
import { takeLog, termColumns, type Log } from "../log/log";
import { rowsOf, type Search } from "../log/searches";

export const FEWEST_PURCHASES = 30;

/** The columns of the demand model. */
export function demandColumns(log: Log): Table {
  const { search, product, slot, price, nights, quantity, clicked, purchased, randomOrder } = log;
  const { paid: paidColumn } = log.design.config.columns;
  const paid = paidColumn ? (log.source[paidColumn] as ArrayLike<number>) : [];
  return {
    search,
    product,
    slot,
    price,
    clicked,
    purchased,
    randomOrder,
    nights: new Float64Array(nights),
    fee: price.map((listed, row) =>
      purchased[row] && paid[row] > 0 ? paid[row] / (nights[row] * quantity[row]) - listed : NaN,
    ),
    ...termColumns(log, Object.values(log.design.demand).flat()),
  };
}

/** These searches as the demand model's columns. */
export function demandTable(log: Log, searches: Search[]): Table {
  return demandColumns(takeLog(log, rowsOf(searches)));
}

export function namesOf(features: Feature[]): string[] {
  return features.map(({ name }) => name);
}

/** The terms that these rows cannot estimate: they never vary, or earlier terms explain them. */
export function redundantTerms({ demand }: Design, table: Table): string[] {
  const constant = new Float64Array(rowCount(table)).fill(1);
  return [[...demand.visible, ...demand.hidden], demand.priceShifters].flatMap((terms) => {
    const columns = [constant, ...terms.map(({ name }) => table[name] as Float64Array)];
    return findCollinear(crossProducts(columns), columns.length).dependent.map(
      ({ column }) => terms[column - 1].name,
    );
  });
}

/** The knots of the search-cost spline that have slots beyond them. */
export function costKnots(table: Table, knots = [4, 10]): number[] {
  return knots.filter((knot) => (table.slot as Float64Array).some((slot) => slot > knot + 1));
}

/** The random coefficients whose features are no terms of demand, and vary. Their mean is zero. */
function withoutMeans({ demand }: Design, table: Table, omitted: string[]): string[] {
  const terms = namesOf([...demand.visible, ...demand.hidden]);
  return namesOf(demand.random).filter((name) => {
    const values = table[name] as Float64Array;
    return ![...terms, ...omitted].includes(name) && values.some((x) => x !== values[0]);
  });
}

function randomTerms(
  { config, demand }: Design,
  terms: string[],
): { random: string[]; correlated: string[][] } {
  const { random = USUAL_RANDOM, correlated = [USUAL_RANDOM] } = config.demand;
  const features = random.filter((name) => !OWN_COEFFICIENTS.includes(name));
  const kept = (names: string[]): string[] =>
    names
      .filter((name) => random.includes(name))
      .map((name) => demand.random[features.indexOf(name)]?.name ?? name)
      .filter((term) => [...OWN_COEFFICIENTS, ...terms].includes(term));
  return {
    random: kept(random),
    correlated: correlated.map(kept).filter(({ length }) => length > 1),
  };
}

/** With discovery, search cost has no terms in the slot. */
export function scrollOptions(discovery?: boolean): Pick<FitOptions, "discovery" | "searchCost"> {
  return { discovery, ...(discovery && { searchCost: {} }) };
}

/** Kinds of visitor take the place of a random search cost, unless the config asks for one. */
export function withKinds(
  options: FitOptions,
  { config }: Design,
  visitorKinds: number,
): FitOptions {
  if (visitorKinds === 1 || config.demand.random) return { ...options, visitorKinds };
  return { ...options, visitorKinds, random: ["price"], correlated: [] };
}

/** What the config's random coefficients and `method` ask of the fit, beyond its specification. */
export function methodOptions(
  design: Design,
  table: Table,
  omitted: string[],
): Pick<FitOptions, "fixed" | "integration"> {
  const held = withoutMeans(design, table, omitted);
  const draws = design.config.method.tasteDraws;
  return {
    ...(held.length > 0 && { fixed: Object.fromEntries(held.map((term) => [term, 0])) }),
    ...(draws && { integration: { draws } }),
  };
}

/** The study's demand model for these rows, without the terms that are `omitted`. */
export function demandSpec(
  design: Design,
  table: Table,
  omitted: string[],
): Omit<DefineOptions, "coefficients"> {
  const { demand } = design;
  const { slotKnots, firstSlotCost = true } = design.config.method;
  const seesFees = (table.fee as Float64Array).some(Number.isFinite);
  const kept = (terms: Feature[]): string[] =>
    namesOf(terms).filter((name) => !omitted.includes(name));
  const visible = [...kept(demand.visible), ...withoutMeans(design, table, omitted)];
  return {
    search: "search",
    price: "price",
    slot: "slot",
    nights: "nights",
    randomOrder: "randomOrder",
    errors: "gumbel",
    visible,
    hidden: kept(demand.hidden),
    ...(seesFees && { hiddenPrice: "fee", hiddenPriceTerms: kept(demand.fees) }),
    beliefs: { terms: kept(demand.beliefs) },
    searchCost: {
      knots: costKnots(table, slotKnots),
      firstSlot: firstSlotCost && (table.slot as Float64Array).some((slot) => slot > 2),
    },
    priceShifters: kept(demand.priceShifters),
    ...randomTerms(design, [...visible, ...kept(demand.hidden)]),
  };
}
