export type Numbers = Int8Array | Int16Array | Float32Array | Int32Array | Float64Array;

type Kind = new (length: number) => Numbers;

/** From the narrowest. */
const KINDS: Kind[] = [Int8Array, Int16Array, Float32Array, Int32Array, Float64Array];

/** The values in the narrowest typed array that holds them all exactly. */
export function compacted(values: Float64Array): Numbers {
  let [largest, areIntegers, areSingles] = [0, true, true];
  for (let i = 0; i < values.length && (areIntegers || areSingles); i++) {
    const value = values[i];
    areIntegers &&= Object.is(value | 0, value);
    areSingles &&= Object.is(Math.fround(value), value);
    largest = Math.max(largest, Math.abs(value));
  }
  if (!areIntegers) return areSingles ? new Float32Array(values) : values;
  return new (largest < 2 ** 7 ? Int8Array : largest < 2 ** 15 ? Int16Array : Int32Array)(values);
}

/** Joins pieces of a column: as doubles, or in the narrowest array that holds every piece. */
export function joinNumbers(pieces: Numbers[], isCompact: boolean): Numbers {
  const kinds = KINDS.filter((kind) => pieces.some((piece) => piece instanceof kind));
  const needsDoubles = kinds.includes(Float32Array) && kinds.includes(Int32Array);
  const Widest = isCompact && !needsDoubles ? (kinds.at(-1) ?? Int8Array) : Float64Array;
  const values = new Widest(pieces.reduce((rows, { length }) => rows + length, 0));
  let row = 0;
  for (const piece of pieces) {
    values.set(piece, row);
    row += piece.length;
  }
  return values;
}
