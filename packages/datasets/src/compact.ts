import { sum } from "@twosided/core-math";

export type Numbers = Int8Array | Int16Array | Float32Array | Int32Array | Float64Array;

interface Kind {
  BYTES_PER_ELEMENT: number;
  new (length: number): Numbers;
  new (buffer: ArrayBuffer, offset: number, length: number): Numbers;
}

/** From the narrowest. */
const KINDS: Kind[] = [Int8Array, Int16Array, Float32Array, Int32Array, Float64Array];

function narrowestKind(values: Float64Array): Kind {
  // The bits of every size together reach as high as the largest does.
  let [largest, row] = [0, 0];
  for (; row < values.length && Object.is(values[row] | 0, values[row]); row++)
    largest |= Math.abs(values[row]);
  if (row < values.length) {
    for (row = 0; row < values.length; row++) {
      const value = values[row];
      if (Math.fround(value) !== value && !Number.isNaN(value)) return Float64Array;
    }
    return Float32Array;
  }
  largest >>>= 0;
  return largest < 2 ** 7 ? Int8Array : largest < 2 ** 15 ? Int16Array : Int32Array;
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
