// A score test for shocks to a product's demand that last for a period.
// The statistic is Σ excess / √(Σ variance) over products (see shock-cells.ts), widened for the
// overlap of products on one list, and corrected for its skewness. At a correlation r between shocks
// and prices,
//   bias = r / √(1 − r²) · shockSpread · priceSpread / (the variance of price within products).
// Symbols: docs/notation.md#sequential-search.
import {
  groupRows,
  normalCdf,
  sum,
  toTable,
  TwosidedError,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import { gather, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { layOut, PRICE } from "../design/layout";
import { catalogueOf } from "../design/products";
import { numbersByPlace } from "../design/searches";
import { startProbe } from "../effects/rows";
import type { Parts } from "../model/parts";
import { provenanceOf } from "../provenance";
import { assessLog, type AssessDefaults } from "./assess";
import { cellsByProduct, compareCells, type Comparison } from "./shock-cells";
import { effectiveWeights } from "./shock-weights";

const shockSchema = z.strictObject({
  /** The column that names each row's period, such as its day or week. Several share one pass over the log. */
  period: z.union([z.string(), z.array(z.string())]),
  /** The correlation of shocks with a product's prices at which the bias is stated; 0.5 by default. */
  correlation: z.number().min(0).max(0.99).default(0.5),
});

export type ShockOptions = z.input<typeof shockSchema>;

export interface ShockTest {
  /** Standard normal if there are no shocks, and positive if there are. NaN if no product can be compared with itself. */
  statistic: number;
  pValue: number;
  /** At the 1% level. */
  detected: boolean;
  /** The pairs of a product and a period that were compared. */
  cells: number;
  /** The standard deviation, in utility, of the part of the shocks that price does not account for. */
  shockSpread: number;
  /** The standard deviation of a product's price between periods. */
  priceSpread: number;
  /** How much too high the price coefficient is if shocks and prices have the stated correlation, and that as a share of its size. */
  bias: number;
  relativeBias: number;
  provenance: Provenance;
}

const LEVEL = 0.01;

/** The normal score of a sum of squares, from its skewness (Wilson and Hilferty, 1931). */
function normalScore(standardised: number, skewness: number): number {
  const spread = skewness / 6;
  return (Math.cbrt(1 + 3 * spread * standardised) - 1) / spread + spread;
}

export function testShocks(
  parts: Parts,
  defaults: AssessDefaults,
  log: TableInput,
  options: ShockOptions,
): ShockTest[] {
  const settings = parseOptions("testShocks", shockSchema, options);
  const { design } = parts;
  if (!design.products || design.price === null) {
    throw new TwosidedError(
      "unsupported",
      'testShocks needs a model that was fitted with a "product" and a "price".',
    );
  }
  const table = toTable(log);
  const names = [settings.period].flat();
  const periods = names.map((name) => groupRows(table, name));
  const { state, searches, pass } = assessLog(parts, defaults, table);
  pass();
  const finishProbe = startProbe({ effects: state.listing.effects, scores: state.rowScores });
  pass();
  const blocks = finishProbe();
  const catalogue = catalogueOf(table, searches.rows, design.products.column);
  const byRow = {
    score: state.rowScores[0],
    information: state.rowScores[0].map((_, row) => blocks[3 * row]),
    price: numbersByPlace(table, searches, design.price),
  };
  const sampled = new Float64Array(searches.rows.length);
  state.actions.weight.forEach((weight, search) =>
    sampled.fill(weight, searches.start[search], searches.start[search + 1]),
  );
  return periods.map(({ groupOf }, index) => {
    const period = gather(groupOf, searches.rows);
    const weight = effectiveWeights(sampled, byRow.score, period, catalogue.product);
    const products = cellsByProduct(catalogue, period, weight, byRow);
    const comparisons = products.flatMap((cells) => compareCells(cells) ?? []);
    const listLength = searches.rows.length / searches.ids.length;
    return judge(comparisons, parts, listLength, { ...settings, period: names[index] });
  });
}

function judge(
  comparisons: Comparison[],
  { design, structure }: Parts,
  listLength: number,
  settings: z.output<typeof shockSchema>,
): ShockTest {
  const total = (part: keyof Comparison): number => sum(comparisons.map((found) => found[part]));

  // Products on one list take clicks from one another, so their evidence overlaps.
  const overlap = 1 + 1 / Math.max(listLength - 1, 1);
  const variance = overlap * total("variance");
  const statistic = normalScore(
    total("excess") / Math.sqrt(variance),
    (overlap ** 2 * total("thirdMoment")) / (variance * Math.sqrt(variance)),
  );
  const pValue = normalCdf(-statistic);
  const shockSpread =
    structure[layOut(design).lambda] *
    Math.sqrt(Math.max(total("excess") / total("excessPerVariance"), 0));
  const priceSpread = Math.sqrt(total("priceBetween") / total("priceWeight"));
  const priceVariance = (total("priceBetween") + total("priceInside")) / total("priceWeight");
  // The fit has absorbed the part of the shocks that goes with price. It is r / √(1 − r²) times the rest.
  const { correlation } = settings;
  const covariance = (correlation / Math.sqrt(1 - correlation ** 2)) * shockSpread * priceSpread;
  const bias = covariance === 0 ? 0 : covariance / priceVariance;
  return {
    statistic,
    pValue,
    detected: pValue < LEVEL,
    cells: total("cells"),
    shockSpread,
    priceSpread,
    bias,
    relativeBias: bias / Math.abs(structure[PRICE]),
    provenance: provenanceOf("test of demand shocks", settings),
  };
}
