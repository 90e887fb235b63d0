import { rowCount, type Table } from "@twosided/core-math";
import { crossProducts, findCollinear } from "@twosided/core-math/internal";
import type { DefineOptions } from "@twosided/search-demand";
import type { Design } from "../config/design";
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
export function costKnots(table: Table): number[] {
  return [4, 10].filter((knot) => (table.slot as Float64Array).some((slot) => slot > knot + 1));
}

/** The study's demand model for these rows, without the terms that are `omitted`. */
export function demandSpec(
  { demand }: Design,
  table: Table,
  omitted: string[],
): Omit<DefineOptions, "coefficients"> {
  const seesFees = (table.fee as Float64Array).some(Number.isFinite);
  const kept = (terms: Feature[]): string[] =>
    namesOf(terms).filter((name) => !omitted.includes(name));
  return {
    search: "search",
    price: "price",
    slot: "slot",
    nights: "nights",
    randomOrder: "randomOrder",
    errors: "gumbel",
    visible: kept(demand.visible),
    hidden: kept(demand.hidden),
    ...(seesFees && { hiddenPrice: "fee", hiddenPriceTerms: kept(demand.fees) }),
    beliefs: { terms: kept(demand.beliefs) },
    searchCost: {
      knots: costKnots(table),
      firstSlot: (table.slot as Float64Array).some((slot) => slot > 2),
    },
    priceShifters: kept(demand.priceShifters),
    random: ["price", "searchCost"],
    correlated: [["price", "searchCost"]],
  };
}
