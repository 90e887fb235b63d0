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
  for (const piece of pieces) {
    const areAllSuspect = piece.isPadded && piece.decimals > fewest;
    if (suspects.size > MAX_SUSPECTS || !(areAllSuspect || piece.odd)) continue;
    const odd = oddCells(piece);
    piece.values.forEach((value, row) => {
      if ((areAllSuspect || odd[row]) && Number.isFinite(value))
        suspects.set(keyOf(value), undefined);
    });
  }
  if (suspects.size === 0) return false;
  return pieces.some((piece) => {
    const cellAt = speller(piece);
    return piece.values.some((value, row) => {
      const key = keyOf(value);
      if (!suspects.has(key)) return false;
      const [cell, earlier] = [cellAt(row), suspects.get(key)];
      if (earlier === undefined) suspects.set(key, cell);
      return earlier !== undefined && earlier !== cell;
    });
  });
}

/** Whether there are numbers, and each is written just as JavaScript would write it. */
export function keepsSpellings(pieces: NumberPiece[]): boolean {
  return (
    pieces.some(({ decimals }) => decimals < Infinity) &&
    pieces.every(({ odd, isPadded, mark }) => !odd && !isPadded && mark === ".")
  );
}
