// A cell is one product in one period. Scores and information are for the effect that is seen, over λ.
// Symbols: docs/notation.md#sequential-search.
import type { Catalogue } from "../design/products";

interface Cell {
  rows: number;
  weight: number;
  score: number;
  squares: number;
  information: number;
  price: number;
  priceSquares: number;
}

/** Scores and information are weighted sums. Prices are too, with weights that average 1 in the cell. */
export function cellsByProduct(
  { ids, product }: Catalogue,
  period: Int32Array,
  weight: Float64Array,
  { score, information, price }: Record<"score" | "information" | "price", Float64Array>,
): Cell[][] {
  const found = ids.map(() => new Map<number, Cell>());
  product.forEach((j, row) => {
    let cell = found[j].get(period[row]);
    if (!cell)
      found[j].set(
        period[row],
        (cell = {
          rows: 0,
          weight: 0,
          score: 0,
          squares: 0,
          information: 0,
          price: 0,
          priceSquares: 0,
        }),
      );
    cell.rows++;
    cell.weight += weight[row];
    cell.score += weight[row] * score[row];
    cell.squares += (weight[row] * score[row]) ** 2;
    cell.information += weight[row] * information[row];
    cell.price += weight[row] * price[row];
    cell.priceSquares += weight[row] * price[row] ** 2;
  });
  const products = found.map((cells) => [...cells.values()]);
  for (const cell of products.flat()) {
    cell.price *= cell.rows / cell.weight;
    cell.priceSquares *= cell.rows / cell.weight;
  }
  return products;
}

/** One product's evidence, weighted. All of these add up over products. */
export interface Comparison {
  cells: number;
  /** How much more alike the scores of two rows are in one period than in any two. */
  excess: number;
  /** Its mean for each unit of the shocks' variance; and its moments if there are none. */
  excessPerVariance: number;
  variance: number;
  thirdMoment: number;
  /** Sums of squares of price, between periods and inside them, and their weight. */
  priceBetween: number;
  priceInside: number;
  priceWeight: number;
}

/** A cell's information is taken as its own once it is well above this, and as its product's below it. */
const OWN_INFORMATION = 5;
/** Above this information in a cell, products count alike, so that a few popular ones do not decide. */
const FULL_INFORMATION = 20;

/**
 * With scores s centred so that they sum to zero, the excess is Σ s·s′ over pairs of rows in one cell, less
 * a share φ of the same over all pairs. φ is what pairs in one cell hold of the products of information.
 * No row meets itself, so the excess has a mean of zero however thin the cells are.
 */
export function compareCells(cells: Cell[]): Comparison | undefined {
  const total = (part: (cell: Cell, c: number) => number): number =>
    cells.reduce((sum, cell, c) => sum + part(cell, c), 0);
  const perRow = total(({ information }) => information) / total(({ rows }) => rows);
  if (cells.length < 2 || !(perRow > 0) || cells.every(({ rows }) => rows < 2)) return undefined;
  const each = cells.map(
    ({ information, rows }) =>
      (Math.max(information, 0) + OWN_INFORMATION) / (rows + OWN_INFORMATION / perRow),
  );
  const held = cells.map(({ rows }, c) => rows * each[c]);
  const all = total((_, c) => held[c]);
  const level = total(({ score }) => score) / all;
  const sums = cells.map(({ score }, c) => score - level * held[c]);
  const squares = cells.map((cell, c) => cell.squares - level * each[c] * (cell.score + sums[c]));
  const own = total((_, c) => held[c] * each[c]);
  const share = (total((_, c) => held[c] ** 2) - own) / (all ** 2 - own);
  const excess = total((_, c) => sums[c] ** 2 - (1 - share) * squares[c]);
  const concentration = total((_, c) => (held[c] / all) ** 2);
  const response = total(
    (_, c) =>
      held[c] * (held[c] - (1 - share) * each[c]) * (1 - (2 * held[c]) / all + concentration),
  );
  const weight = 1 / (1 + all / cells.length / FULL_INFORMATION) ** 2;
  const meanPrice = total(({ price }, c) => each[c] * price) / all;
  return {
    cells: cells.length,
    excess: weight * excess,
    excessPerVariance: weight * response,
    variance: 2 * weight ** 2 * response,
    // As for a sum of squared normals, with a floor for the lumps that single clicks make.
    thirdMoment: 8 * weight * weight * weight * response * (Math.max(...held) + 0.5),
    priceBetween: total(({ price, rows }, c) => held[c] * (price / rows - meanPrice) ** 2),
    priceInside: total(
      ({ price, priceSquares, rows }, c) => each[c] * Math.max(priceSquares - price ** 2 / rows, 0),
    ),
    priceWeight: all,
  };
}
