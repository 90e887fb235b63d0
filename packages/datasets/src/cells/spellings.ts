import { oddCells, speller, type NumberPiece } from "./pieces";

/** A column with more unusual numerals than this is compared with the first of them. */
const MAX_SUSPECTS = 100_000;

/** Rounding leaves -0.0 beside 0.0, and they are two doubles. A Map would make them one. */
function keyOf(value: number): number | string {
  return Object.is(value, -0) ? "-0" : value;
}

/** Whether one number is spelt in two ways, as the ids 1.1 and 1.10 would be. */
export function mergesSpellings(pieces: NumberPiece[]): boolean {
  const fewest = pieces.reduce((least, { decimals }) => Math.min(least, decimals), Infinity);
  // Numerals that are padded to the column's fewest places, and no further, are all distinct.
  const suspects = new Map<number | string, string | undefined>();
  let least = Infinity;
  let most = -Infinity;
  for (const piece of pieces) {
    const areAllSuspect = piece.isPadded && piece.decimals > fewest;
    if (suspects.size > MAX_SUSPECTS || !(areAllSuspect || piece.odd)) continue;
    const odd = oddCells(piece);
    piece.values.forEach((value, row) => {
      if (!(areAllSuspect || odd[row]) || !Number.isFinite(value)) return;
      suspects.set(keyOf(value), undefined);
      least = Math.min(least, value);
      most = Math.max(most, value);
    });
  }
  if (suspects.size === 0) return false;
  return pieces.some((piece) => {
    const cellAt = speller(piece);
    const { values } = piece;
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      if (!(value >= least && value <= most)) continue;
      const key = keyOf(value);
      if (!suspects.has(key)) continue;
      const cell = cellAt(row);
      const earlier = suspects.get(key);
      if (earlier === undefined) suspects.set(key, cell);
      else if (earlier !== cell) return true;
    }
    return false;
  });
}

/** Whether there are numbers, and each is written just as JavaScript would write it. */
export function keepsSpellings(pieces: NumberPiece[]): boolean {
  return (
    pieces.some(({ decimals }) => decimals < Infinity) &&
    pieces.every(({ odd, isPadded, mark }) => !odd && !isPadded && mark === ".")
  );
}
