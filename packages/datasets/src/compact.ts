import { sum } from "@twosided/core-math";

export type Numbers = Int8Array | Int16Array | Float32Array | Int32Array | Float64Array;

interface Kind {
  BYTES_PER_ELEMENT: number;
  new (length: number): Numbers;
  new (buffer: ArrayBuffer, offset: number, length: number): Numbers;
}

/** From the narrowest. */
const KINDS: Kind[] = [Int8Array, Int16Array, Float32Array, Int32Array, Float64Array];

/** The bits of every size together, which reach as high as the largest. −1 unless all fit 32 bits. */
function integerBits(values: Float64Array): number {
  let bits = 0;
  for (let row = 0; row < values.length; row++) {
    const whole = values[row] | 0;
    if (!Object.is(whole, values[row])) return -1;
    bits |= Math.abs(whole);
  }
  return bits >>> 0;
}

function areSingles(values: Float64Array): boolean {
  for (let row = 0; row < values.length; row++) {
    // NaN passes, without a branch that missing values would mispredict.
    if (Math.abs(Math.fround(values[row]) - values[row]) > 0) return false;
  }
  return true;
}

function narrowestKind(values: Float64Array): Kind {
  const bits = integerBits(values);
  if (bits < 0) return areSingles(values) ? Float32Array : Float64Array;
  return bits < 2 ** 7 ? Int8Array : bits < 2 ** 15 ? Int16Array : Int32Array;
}

/**
 * Each column in the narrowest typed array that holds it exactly. They share one buffer, which is
 * far quicker than many to send between threads and to collect.
 */
export function compacted(columns: Float64Array[]): Numbers[] {
  const kinds = columns.map(narrowestKind);
  const sizes = columns.map(
    ({ length }, i) => 8 * Math.ceil((length * kinds[i].BYTES_PER_ELEMENT) / 8),
  );
  const buffer = new ArrayBuffer(sum(sizes));
  let offset = 0;
  return columns.map((values, i) => {
    const view = new kinds[i](buffer, offset, values.length);
    view.set(values);
    offset += sizes[i];
    return view;
  });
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
