import { mean, type Table } from "@twosided/core-math";
import { gather } from "@twosided/core-math/internal";
import { numbersIn } from "./try-column";

const ROWS_TRIED = 300;
const MOST_PARTNERS = 200;
/** A line must fit better than one set of values in 10⁶ would by chance. */
const FEWEST_MATCHED_DIGITS = 6;
/** As a share of the column's range: what single precision, and prices cut to cents, leave unexplained. */
const PRECISION = 1e-6;
const SLACK = 1e-3;
const MOST_DECIMALS = 8;

const OF_PRICE: ((price: number) => number)[] = [
  (price) => price,
  Math.log,
  Math.log1p,
  Math.sqrt,
  (price) => price * price,
  (price) => 1 / price,
];

const WITH_PARTNER: ((price: number, other: number) => number)[] = [
  (price, other) => price / other,

  (price, other) => price - other,
  (price, other) => price * other,
  (price, other) => Math.log(price / other),
  (price, other) => Math.log(price) - other,
  (price, other) => Math.min(price / other, 1),
  (price, other) => Math.min(price - other, 0),
];

interface Sampled {
  values: Float64Array;
  distinct: number;
  /** The unit to which the values are rounded. */
  step: number;
}

function describe(values: Float64Array): Sampled {
  const known = values.filter(Number.isFinite);
  const isRounded = (decimals: number): boolean =>
    known.every((value) => +value.toFixed(decimals) === value);
  let decimals = 0;
  while (decimals < MOST_DECIMALS && !isRounded(decimals)) decimals++;
  return { values, distinct: new Set(known).size, step: Number(`1e-${decimals}`) };
}

/** Whether the values lie on a line in x, but for their rounding, and too closely for chance. */
function isLinear({ values, step }: Sampled, xOf: (row: number) => number): boolean {
  const [xs, ys]: number[][] = [[], []];
  for (let row = 0; row < values.length; row++) {
    const x = xOf(row);
    if (!Number.isFinite(x + values[row])) continue;
    xs.push(x);
    ys.push(values[row]);
  }
  if (xs.length === 0) return false;
  const xMean = mean(xs);
  const yMean = mean(ys);
  let xx = 0;
  let xy = 0;
  let miss = 0;
  for (let i = 0; i < xs.length; i++) {
    xx += (xs[i] - xMean) ** 2;
    xy += (xs[i] - xMean) * (ys[i] - yMean);
  }
  for (let i = 0; i < xs.length; i++)
    miss = Math.max(miss, Math.abs(ys[i] - yMean - (xy / xx) * (xs[i] - xMean)));
  const range = Math.max(...ys) - Math.min(...ys);
  if (!(miss <= 0.75 * step + SLACK * range)) return false;
  // Any two points lie on a line. Each further one matches so many digits.
  const digits = -Math.log10(Math.max((4 * miss) / range, PRECISION));
  return digits > 0 && (new Set(ys).size - 3) * digits >= FEWEST_MATCHED_DIGITS;
}

/**
 * Looks for a plain formula behind a column: of the price alone, or of the price and one other
 * column, as a discount is of a list price. It gives the formula's inputs in words, and lets a
 * straight line in the price pass if `mayBeLinear`.
 */
export function exactFormula(
  prices: ArrayLike<number>,
  allRows: ArrayLike<number>,
  table: Table,
): (name: string, mayBeLinear: boolean) => string | undefined {
  const count = Math.min(allRows.length, ROWS_TRIED);
  // The golden ratio spreads the rows evenly, and never falls into step with the lists' length.
  const spread = (i: number): number => Math.floor(((i * 0.6180339887) % 1) * allRows.length);
  const rows = Int32Array.from(
    { length: count },
    (_, i) => allRows[count < allRows.length ? spread(i) : i],
  );
  const price = Float64Array.from(rows, (row) => prices[row]);
  const sample = (name: string): Sampled | undefined => {
    const values = numbersIn(gather(table[name], rows));
    return values && describe(values);
  };
  const ofPrice = (column: Sampled): boolean =>
    OF_PRICE.some((form) => isLinear(column, (row) => form(price[row])));
  const ofBoth = (column: Sampled, { values }: Sampled): boolean =>
    WITH_PARTNER.some((form) => isLinear(column, (row) => form(price[row], values[row])));
  const partners = Object.keys(table)
    .slice(0, MOST_PARTNERS)
    .flatMap((name) => {
      const column = sample(name);
      return column && column.distinct > 1 ? { name, column } : [];
    });
  return (name, mayBeLinear) => {
    const own = sample(name);
    if (!own || (mayBeLinear && isLinear(own, (row) => price[row]))) return undefined;
    if (ofPrice(own)) return "the price alone";
    // Pages are the price over the price of a page. Of such a pair, the finer one was computed.
    const isFiner = ({ distinct, step }: Sampled): boolean =>
      own.distinct > distinct || (own.distinct === distinct && own.step <= step);
    const partner = partners.find(
      ({ name: other, column }) =>
        other !== name &&
        !isLinear(own, (row) => column.values[row]) &&
        (isFiner(column)
          ? ofBoth(own, column) || isLinear(own, (row) => column.values[row] / price[row])
          : ofBoth(own, column) && !ofBoth(column, own)),
    );
    return partner && `the price and "${partner.name}"`;
  };
}
