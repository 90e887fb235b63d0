/**
 * Simulation error comes from batch means. Each list's draws are cut into cells, and each cell's
 * departure from its list's mean is added to one of these contrasts. Lists are independent, so the
 * variance of any weighted sum of totals is the sum of its squares over the contrasts.
 */
export const CONTRASTS = 32;

export interface Cell {
  firstDraw: number;
  drawCount: number;
}

/** An error from fewer cells than this is too unsure to judge a product's gain by. */
const CELLS_PER_PRODUCT = 8;
/** Smaller cells would lose the evenness of the draws, and overstate the error. */
const DRAWS_PER_CELL = 8;

/** @param showings the fewest lists that show any one product, if errors are wanted by product */
export function cutCells(draws: number, listCount: number, showings = Infinity): Cell[] {
  const forProducts = Math.min(
    Math.ceil(CELLS_PER_PRODUCT / showings),
    Math.floor(draws / DRAWS_PER_CELL),
  );
  const count = Math.min(draws, Math.max(2, Math.ceil(CONTRASTS / 2 / listCount), forProducts));
  const edge = (cell: number): number => Math.floor((cell * draws) / count);
  return Array.from({ length: count }, (_, cell) => ({
    firstDraw: edge(cell),
    drawCount: edge(cell + 1) - edge(cell),
  }));
}

export function contrastOf(list: number, cell: number, cellCount: number): number {
  return (list * cellCount + cell) % CONTRASTS;
}

/** Corrects departures for the one degree of freedom that the list's mean takes. */
export function departureScale(cellCount: number): number {
  return Math.sqrt(cellCount / (cellCount - 1));
}

/**
 * Gives the function that moves one entry of a list's cells into the total and the contrasts.
 * @param shares each cell's share of the draws
 */
export function cellFolder(
  cells: Float64Array[],
  shares: number[],
  total: Float64Array,
  contrasts: Float64Array[],
): (list: number, entry: number) => void {
  const count = cells.length;
  const scale = departureScale(count);
  return (list, entry) => {
    let sum = 0;
    for (let cell = 0; cell < count; cell++) sum += cells[cell][entry];
    total[entry] += sum;
    for (let cell = 0; cell < count; cell++) {
      const departure = cells[cell][entry] - sum * shares[cell];
      if (count > 1) contrasts[contrastOf(list, cell, count)][entry] += scale * departure;
      cells[cell][entry] = 0;
    }
  };
}
