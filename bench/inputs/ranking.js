import { Random } from "@twosided/core-math";

export const TREES = { trees: 100, leaves: 31, learningRate: 0.1 };

/** Fifty uniform features and five grades, in queries of 25. */
export function denseLog(rowCount, seed) {
  const random = Random.fromSeed(seed, "dense");
  const [query, label, ...columns] = Array.from({ length: 52 }, () => new Float32Array(rowCount));
  for (let row = 0; row < rowCount; row++) {
    const x = columns.map((column) => (column[row] = Math.fround(random.uniform())));
    const weak = x.slice(6, 16).reduce((a, b) => a + b);
    const score =
      2 * x[0] +
      2 * x[1] * x[2] +
      (x[3] > 0.5) * x[4] +
      2 * Math.abs(x[5] - 0.5) +
      0.2 * weak +
      1.5 * random.uniform();
    query[row] = Math.floor(row / 25);
    label[row] = [4.3, 4.9, 5.4, 5.9].filter((threshold) => threshold <= score).length;
  }
  return { query, label, ...Object.fromEntries(columns.map((column, k) => [`x${k}`, column])) };
}

/** The columns' parts in a log whose first two are the query and the label. */
export const rolesOf = (log) => ({
  query: "query",
  label: "label",
  features: Object.keys(log).slice(2),
});
