import {
  fitDemand,
  fitPrivateDemand,
  type ModelOptions,
  type Range,
  type PricingMarket,
} from "@twosided/contextual-pricing-dp";
import { isMissing, numberColumn, TwosidedError, type Table } from "@twosided/core-math";
import { cellError, requireColumn } from "@twosided/core-math/internal";

/** What a seller is told, and the truth that it must learn. */
export interface Market {
  model: ModelOptions<number[]>;
  truth: PricingMarket<number[]>;
}

/** Purchase probability logistic(2 + 1.5x + y − (6 − 2x)p), for x and y uniform on [−1, 1]. */
function simulatedMarket(): Market {
  const shared = {
    features: ([x, y]: number[], price: number) => [1, x, y, -price, -price * x],
    priceRange: [0, 1] as const,
  };
  return {
    model: { ...shared, dimension: 5, featureBound: Math.sqrt(5), parameterBound: 9 },
    truth: {
      ...shared,
      theta: [2, 1.5, 1, 6, -2],
      drawContext: (random) => [0, 1].map(() => 2 * random.uniform() - 1),
    },
  };
}

export interface SalesColumns {
  demand: string;
  /** The values of that column which mean a purchase. Without them it must hold 0 and 1. */
  bought?: string[];
  price: string;
  features: string[];
  /** Columns of labels. Each label but the first in order becomes a feature that is 0 or 1. */
  categories?: string[];
  customer?: string;
}

export interface FitRow {
  term: string;
  fit: string;
  estimate: number;
  stdError: number;
  settled: string;
}

/** A market as plain data, which can go to a worker. */
export interface FittedDemand {
  theta: number[];
  /** Of each feature, and last of the price. */
  ranges: Range[];
  /** A column for each feature. */
  contexts: Float64Array[];
  rows: number;
}

const MAX_LABELS = 50;

function labelsOf(table: Table, column: string): string[] {
  return Array.from(requireColumn(table, column), (value, row) => {
    if (isMissing(value)) throw cellError(column, row, "the value is missing");
    return String(value);
  });
}

function indicators(table: Table, column: string): [string, Float64Array][] {
  const values = labelsOf(table, column);
  const labels = [...new Set(values)].sort();
  if (labels.length > MAX_LABELS) {
    throw new TwosidedError(
      "too-large",
      `Column "${column}" has ${labels.length} labels, and --categories takes at most ${MAX_LABELS}.`,
    );
  }
  return labels
    .slice(1)
    .map((label) => [
      `${column} = ${label}`,
      Float64Array.from(values, (value) => Number(value === label)),
    ]);
}

function purchases(table: Table, demand: string, bought: string[]): Float64Array {
  const values = labelsOf(table, demand);
  const absent = bought.find((value) => !values.includes(value));
  if (absent !== undefined)
    throw new TwosidedError("invalid-option", `Column "${demand}" never holds "${absent}".`);
  return Float64Array.from(values, (value) => Number(bought.includes(value)));
}

/**
 * Logit demand fitted to past sales, and private fits beside it. The columns' extremes stand in for
 * public bounds, so this is a study, not a private release.
 */
export async function fitSales(
  sales: Table,
  columns: SalesColumns,
  seed: number,
): Promise<{ demand: FittedDemand; fits: FitRow[] }> {
  const { demand, bought, categories = [], customer = null } = columns;
  const flags = Object.fromEntries(categories.flatMap((column) => indicators(sales, column)));
  const table: Record<string, Table[string]> = { ...sales, ...flags };
  if (bought) table[demand] = purchases(sales, demand, bought);
  const names = [...columns.features, ...Object.keys(flags), columns.price];
  const { coefficients } = await fitDemand(table, { demand, features: names });
  const values = names.map((name) => numberColumn(table, name));
  const ranges = values.map((column): Range => [
    column.reduce((a, b) => Math.min(a, b)),
    column.reduce((a, b) => Math.max(a, b)),
  ]);

  const fits = coefficients.map((row) => ({ ...row, fit: "not private", settled: "yes" }));
  const features = Object.fromEntries(names.map((name, i) => [name, ranges[i]]));
  for (const epsilon of [100, 10, 1]) {
    const fit = await fitPrivateDemand(table, {
      demand,
      features,
      customer,
      epsilon,
      delta: 1e-6,
      insecureSeed: seed,
    });
    fits.push(
      ...fit.coefficients.map((row) => ({
        ...row,
        fit: `ε = ${epsilon}`,
        settled: fit.converged ? "yes" : "no",
      })),
    );
  }

  const theta = coefficients.map(({ estimate }) => estimate);
  return { fits, demand: { theta, ranges, contexts: values.slice(0, -1), rows: values[0].length } };
}

/** Customers are drawn from the rows of the sales. Without sales, the market is simulated. */
export function openMarket(demand: FittedDemand | null): Market {
  if (!demand) return simulatedMarket();
  const { theta, ranges, contexts, rows } = demand;
  const shared = {
    features: (context: number[], price: number) => [1, ...context, price],
    priceRange: ranges[ranges.length - 1],
  };
  return {
    model: {
      ...shared,
      dimension: theta.length,
      featureBound: [[1, 1], ...ranges],
      parameterBound: 3 * Math.hypot(...theta),
    },
    truth: {
      ...shared,
      theta,
      drawContext(random) {
        const row = random.integer(rows);
        return contexts.map((column) => column[row]);
      },
    },
  };
}
