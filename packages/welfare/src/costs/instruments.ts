// For row j and feature x, each instrument is a sum over the market's other rows k, either those of
// j's firm or those of its rivals:
//   BLP: Σ 1 and Σ x_k,   quadratic: Σ (x_j − x_k)²,   local: Σ [|x_j − x_k| < σ],
// where σ is the root mean square of x_j − x_k over the pairs within all markets.
// Symbols: docs/notation.md#prices-and-welfare.
import {
  groupRows,
  numberColumn,
  rowsOfGroup,
  toTable,
  type Groups,
  type TableInput,
} from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";

const blpSchema = z.strictObject({
  /** The column of market ids. */
  market: z.string(),
  /** Left out, each row is a firm, and there are no `own_` columns. */
  owner: z.string().optional(),
  /** Numeric columns. Each gives an instrument over the firm's other products, and one over its rivals'. */
  features: z.array(z.string()),
});
const differentiationSchema = blpSchema.extend({
  /** "local" by default. */
  form: z.enum(["local", "quadratic"]).default("local"),
});

export type BlpOptions = z.input<typeof blpSchema>;
export type DifferentiationOptions = z.input<typeof differentiationSchema>;
/** Columns by name: `own_…` over the firm's other products, and `rival_…` over other firms'. */
export type Instruments = Record<string, Float64Array>;

interface Contribution {
  name: string;
  of(row: number, other: number): number;
}

/** Sums each contribution over the market's other products: the firm's own, and its rivals'. */
function sumOverOthers(
  markets: Groups,
  owners: Groups | undefined,
  parts: Contribution[],
): Instruments {
  const [own, rival]: Instruments[] = [{}, {}];
  for (const { name, of } of parts) {
    const [ownSum, rivalSum] = [0, 1].map(() => new Float64Array(markets.groupOf.length));
    for (let market = 0; market < markets.ids.length; market++) {
      const rows = rowsOfGroup(markets, market);
      for (const row of rows) {
        for (const other of rows) {
          const isOwn = owners && owners.groupOf[row] === owners.groupOf[other];
          if (other !== row) (isOwn ? ownSum : rivalSum)[row] += of(row, other);
        }
      }
    }
    if (owners) own[`own_${name}`] = ownSum;
    rival[`rival_${name}`] = rivalSum;
  }
  return { ...own, ...rival };
}

/** The instruments of Berry, Levinsohn and Pakes: counts, and sums of each feature, over other products. */
export function blpInstruments(data: TableInput, options: BlpOptions): Instruments {
  const { market, owner, features } = parseOptions("blpInstruments", blpSchema, options);
  const table = toTable(data);
  const sums = features.map((name): Contribution => {
    const values = numberColumn(table, name);
    return { name, of: (_, other) => values[other] };
  });
  const owners = owner === undefined ? undefined : groupRows(table, owner);
  return sumOverOthers(groupRows(table, market), owners, [{ name: "count", of: () => 1 }, ...sums]);
}

/** The standard deviation of the differences between two products of a market. */
function spreadOfDifferences(markets: Groups, values: Float64Array): number {
  let squares = 0;
  let pairs = 0;
  for (let market = 0; market < markets.ids.length; market++) {
    const rows = rowsOfGroup(markets, market);
    for (const row of rows) for (const other of rows) squares += (values[row] - values[other]) ** 2;
    pairs += rows.length * (rows.length - 1);
  }
  return Math.sqrt(squares / pairs);
}

/**
 * The differentiation instruments of Gandhi and Houde. "local" counts the other products within one
 * standard deviation of differences; "quadratic" sums the squared differences.
 */
export function differentiationInstruments(
  data: TableInput,
  options: DifferentiationOptions,
): Instruments {
  const { market, owner, features, form } = parseOptions(
    "differentiationInstruments",
    differentiationSchema,
    options,
  );
  const table = toTable(data);
  const markets = groupRows(table, market);
  const distances = features.map((feature): Contribution => {
    const values = numberColumn(table, feature);
    const name = `${form}_${feature}`;
    if (form === "quadratic")
      return { name, of: (row, other) => (values[row] - values[other]) ** 2 };
    const spread = spreadOfDifferences(markets, values);
    return { name, of: (row, other) => Number(Math.abs(values[row] - values[other]) < spread) };
  });
  return sumOverOthers(
    markets,
    owner === undefined ? undefined : groupRows(table, owner),
    distances,
  );
}
