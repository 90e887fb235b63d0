// A has a 1 where an item has a property. Then AᵀA = V Σ² Vᵀ, and the items' factors are A V = U Σ.
// Symbols: docs/notation.md#sessions.
import {
  isMissing,
  toTable,
  TwosidedError,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import {
  cellError,
  EigenvalueDecomposition,
  Matrix,
  parseOptions,
  requireColumn,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { provenanceOf } from "../../provenance";
import { Dictionary } from "../log/dictionary";
import { withRoom } from "../log/grow";
import { layoutOptions, listEntries } from "../log/layout";

/** The challenge has 157. */
const MAX_PROPERTIES = 1000;

export const factorsOption = z.int().min(1).max(64).default(8);

const schema = z.strictObject({
  /** The column of item ids. */
  item: z.string().default("item_id"),
  /** The column that lists each item's properties, as an array or as text. */
  properties: z.string().default("properties"),
  separator: layoutOptions.separator,
  /** How many to keep. There are fewer if the matrix has a lower rank. */
  factors: factorsOption,
});

export type FactorOptions = z.input<typeof schema>;

/** The truncated SVD, U Σ Vᵀ, of the matrix with a 1 where an item has a property. */
export interface ItemFactors {
  items: string[];
  /** In alphabetical order. */
  properties: string[];
  /** Falling. */
  singularValues: number[];
  /** The columns of V, each with a value for every property. The largest in size is positive. */
  loadings: number[][];
  /** U Σ, with a row for each item, flat. */
  factors: Float64Array;
  provenance: Provenance;
}

interface SparseRows {
  items: string[];
  properties: string[];
  start: Int32Array;
  entries: Int32Array;
}

function readRows(data: TableInput, options: z.output<typeof schema>): SparseRows {
  const table = toTable(data);
  const [ids, lists] = [options.item, options.properties].map((name) => requireColumn(table, name));
  const items = new Dictionary();
  const names = new Dictionary();
  const start = new Int32Array(ids.length + 1);
  const lastRowOf = new Int32Array(MAX_PROPERTIES).fill(-1);
  let entries = new Int32Array(0);
  for (let row = 0, end = 0; row < ids.length; start[++row] = end) {
    if (isMissing(ids[row])) throw cellError(options.item, row, "the id is missing");
    const earlier = items.add(String(ids[row]).trim());
    if (earlier < row) {
      throw cellError(options.item, row, `the item ${ids[row]} is also in row ${earlier + 1}`);
    }
    const listed = listEntries(lists[row], options.separator);
    entries = withRoom(entries, end + listed.length);
    for (const entry of listed) {
      const name = entry.trim();
      if (name === "") continue;
      const property = names.add(name);
      if (property === MAX_PROPERTIES) {
        throw new TwosidedError(
          "too-large",
          `Column "${options.properties}" names more than ${MAX_PROPERTIES} properties. Are they parted by "${options.separator}"?`,
        );
      }
      if (lastRowOf[property] !== row) entries[end++] = property;
      lastRowOf[property] = row;
    }
  }
  // Numbering the properties by name makes the result independent of the order of the rows.
  const properties = names.ids.toSorted();
  const renumbered = names.ids.map((name) => properties.indexOf(name));
  entries = entries.subarray(0, start[ids.length]).map((property) => renumbered[property]);
  return { items: items.ids, properties, start, entries };
}

function crossProducts({ items, properties, start, entries }: SparseRows): Matrix {
  const size = properties.length;
  const products = new Float64Array(size * size);
  for (let row = 0; row < items.length; row++) {
    for (let a = start[row]; a < start[row + 1]; a++) {
      for (let b = start[row]; b < start[row + 1]; b++) products[entries[a] * size + entries[b]]++;
    }
  }
  return Matrix.from1DArray(size, size, products);
}

/**
 * Compresses the items' properties into a few factors. It works from the properties' cross-products,
 * which are exact counts, so the cost is linear in the number of items.
 */
export function factorItemProperties(data: TableInput, options?: FactorOptions): ItemFactors {
  const settings = parseOptions("factorItemProperties", schema, options);
  const rows = readRows(data, settings);
  const { items, properties, start, entries } = rows;
  if (properties.length === 0) {
    throw new TwosidedError("invalid-data", `Column "${settings.properties}" names no property.`);
  }
  const { realEigenvalues: squares, eigenvectorMatrix } = new EigenvalueDecomposition(
    crossProducts(rows),
    { assumeSymmetric: true },
  );
  const kept = [...squares.keys()]
    .filter((index) => squares[index] > 1e-11 * Math.max(...squares))
    .sort((a, b) => squares[b] - squares[a])
    .slice(0, settings.factors);
  const loadings = kept.map((index) => {
    const vector = eigenvectorMatrix.getColumn(index);
    const largest = vector.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));
    return vector.map((value) => value * Math.sign(largest));
  });
  const factors = new Float64Array(items.length * kept.length);
  loadings.forEach((loading, factor) => {
    for (let row = 0; row < items.length; row++) {
      let total = 0;
      for (let at = start[row]; at < start[row + 1]; at++) total += loading[entries[at]];
      factors[row * kept.length + factor] = total;
    }
  });
  const singularValues = kept.map((index) => Math.sqrt(squares[index]));
  const provenance = provenanceOf("item property factors", settings);
  return { items, properties, singularValues, loadings, factors, provenance };
}
