import { sharedArray, sharedCopy, TwosidedError, type Groups } from "@twosided/core-math";
import { chooseBins, sampleQueries } from "./bins";
import { Bundler, type Placement } from "./bundles";
import { binCategories } from "./categories";
import type { FeatureColumn } from "./columns";
import { Locator } from "./locator";
import { standardisePrice, type PriceColumn } from "./price-columns";
import { canonicalOrder, hashBins, packRows } from "./row-order";

export interface BinnedFeature extends Placement {
  /** Its place in the caller's list of features. */
  input: number;
  /** By bin − 1: the bin's upper edge, or for a categorical feature its code. */
  edges: Float64Array;
  isCategorical: boolean;
  /** With bin 0, which holds missing values. */
  binCount: number;
  /** Where its bins start in a leaf's histogram. */
  offset: number;
}

/** A value for each row, besides its features. */
export interface RowValues {
  label: Float64Array;
  weight?: Float64Array;
  /** The score that boosting starts from. */
  offset?: Float64Array;
  /** Which of the distinct positions the row was shown in. */
  position?: Float64Array;
}

/**
 * Training data in shared memory. Queries are in order of id, and their rows in order of falling
 * label and then of content, so nothing here depends on the order in which the rows came.
 */
export interface Dataset extends RowValues {
  /** Query q holds rows `start[q]` to `start[q + 1] − 1`. */
  start: Int32Array;
  /** The codes by column, as splits read them. */
  columns: Uint8Array[];
  /** The same codes by row, as histograms read them, in `blocks` pairs of words a row. */
  matrix: Int32Array;
  blocks: number;
  /** Those that can be split. */
  features: BinnedFeature[];
  prices: PriceColumn[];
  /** For each of the caller's features. */
  supports: [number, number][];
  totalBins: number;
}

export interface FeatureSource {
  read(): FeatureColumn;
  isCategorical: boolean;
  /** Whether it enters linearly. Trees then see only whether it is missing. */
  isPrice: boolean;
}

/** Columns in a block, whose histograms together fit the L1 cache. */
export const BLOCK_WIDTH = 8;
const MAX_CODES = 2 ** 32;

function isConstant(bins: Uint8Array): boolean {
  for (let row = 1; row < bins.length; row++) if (bins[row] !== bins[0]) return false;
  return true;
}

function reorder<Values extends Uint8Array | FeatureColumn>(
  source: Values,
  order: Int32Array,
  target: Values,
): Values {
  for (let row = 0; row < order.length; row++) target[row] = source[order[row]];
  return target;
}

export function binDataset(
  sources: FeatureSource[],
  groups: Groups,
  values: RowValues,
  maxBins: number,
): Dataset {
  const rowCount = groups.rows.length;
  if (rowCount * Math.ceil(sources.length / BLOCK_WIDTH) * BLOCK_WIDTH >= MAX_CODES) {
    throw new TwosidedError(
      "too-large",
      `${rowCount} rows of ${sources.length} features exceed the limit of 2³² values.`,
    );
  }
  const sample = sampleQueries(groups);
  const bundler = new Bundler(rowCount);
  const bins = new Uint8Array(rowCount);
  const hashes = new Int32Array(rowCount);
  const features: BinnedFeature[] = [];
  const prices: PriceColumn[] = [];
  let totalBins = 0;
  const supports = sources.map(({ read, isCategorical, isPrice }, input): [number, number] => {
    const own = read();
    const price = isPrice ? standardisePrice(own, input, sample) : null;
    if (price) prices.push(price);
    const column = price ? own.map((value) => 0 * value) : own;
    const binning = isCategorical ? null : chooseBins(column, sample, maxBins);
    if (binning) new Locator(binning.edges).locate(column, 0, rowCount, bins);
    const edges = Float64Array.from(
      binning ? [...binning.edges, Infinity] : binCategories(column, maxBins, bins),
    );
    if (!isConstant(bins)) {
      const binCount = edges.length + 1;
      const placement = bundler.add(bins, binCount);
      features.push(
        Object.assign(placement, { input, edges, isCategorical, binCount, offset: totalBins }),
      );
      totalBins += binCount;
      hashBins(bins, hashes);
    }
    return (price ?? binning)?.support ?? [0, 0];
  });

  const { columns } = bundler;
  const given = Object.entries(values).filter(([, column]) => column !== undefined);
  const order = canonicalOrder(groups, values.label, hashes, [
    ...features.map(
      ({ column, binOfCode }) =>
        (row: number) =>
          binOfCode[columns[column][row]],
    ),
    ...[...given.map(([, column]) => column), ...prices.map((price) => price.values)].map(
      (column) => (row: number) => column[row],
    ),
  ]);
  for (const price of prices) reorder(price.values.slice(), order, price.values);
  for (const column of columns) column.set(reorder(column, order, bins));
  const blocks = Math.ceil(columns.length / BLOCK_WIDTH);
  const matrix = sharedArray(Int32Array, 2 * blocks * rowCount);
  packRows(columns, matrix, 2 * blocks);
  const ordered = given.map(([name, column]) => [
    name,
    reorder(column, order, sharedArray(Float64Array, rowCount)),
  ]);
  const start = sharedCopy(Int32Array, groups.start);
  return {
    ...(Object.fromEntries(ordered) as RowValues),
    start,
    columns,
    matrix,
    blocks,
    features,
    prices,
    supports,
    totalBins,
  };
}
