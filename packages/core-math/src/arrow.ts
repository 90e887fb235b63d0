import { bytesToInteger, decimalValues, spellBytes } from "./exact-values";

// What apache-arrow and flechette have in common, below their iterators. Those round, refuse or
// leave unscaled the wide integers and decimals that ids often are.

interface ArrowType {
  typeId: number;
  bitWidth?: number;
  scale?: number;
  dictionary?: ArrowType;
}

interface Batch {
  length: number;
  nullCount: number;
  values: ArrayBufferView & ArrayLike<number | bigint>;
  dictionary?: Vector;
  /** apache-arrow's name, and flechette's. */
  getValid?(row: number): boolean;
  isValid?(row: number): boolean;
}

interface Vector extends Iterable<unknown> {
  type?: ArrowType;
  data?: Batch[];
}

/** From Arrow's Schema.fbs. */
const INTEGER = 2;
const DECIMAL = 7;

function isWide({ typeId, bitWidth }: ArrowType): boolean {
  return typeId === DECIMAL || (typeId === INTEGER && bitWidth === 64);
}

function mapValid<Value>(batch: Batch, valueAt: (row: number) => Value): (Value | null)[] {
  const values = new Array(batch.length);
  for (let row = 0; row < batch.length; row++) {
    const isValid = batch.nullCount === 0 || (batch.getValid?.(row) ?? batch.isValid?.(row));
    values[row] = isValid ? valueAt(row) : null;
  }
  return values;
}

function unitsOf(batch: Batch, { typeId, bitWidth = 128 }: ArrowType): (bigint | null)[] {
  const { values } = batch;
  if (typeId === INTEGER) return mapValid(batch, (row) => values[row] as bigint);
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  const width = bitWidth / 8;
  return mapValid(batch, (row) =>
    bytesToInteger(bytes.slice(row * width, (row + 1) * width).reverse()),
  );
}

function wideUnits({ type, data = [] }: Vector): (bigint | null)[] {
  const decoded = new Map<Vector, (bigint | null)[]>();
  return data.flatMap((batch) => {
    const { dictionary, values } = batch;
    if (!dictionary) return unitsOf(batch, type as ArrowType);
    const entries = decoded.get(dictionary) ?? wideUnits(dictionary);
    decoded.set(dictionary, entries);
    return mapValid(batch, (row) => entries[Number(values[row])]);
  });
}

/** The cells of an Arrow column, with no two values merged. */
export function arrowCells(column: Iterable<unknown>): unknown[] {
  const { type } = column as Vector;
  const valueType = type?.dictionary ?? type;
  return valueType && isWide(valueType)
    ? decimalValues(wideUnits(column), valueType.scale ?? 0)
    : spellBytes(Array.from(column));
}
