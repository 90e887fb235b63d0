// Typed values that a double or a plain decoding would merge: wide integers, decimals and bytes.

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

export function toHex(bytes: Uint8Array): string {
  let text = "";
  for (const byte of bytes) text += HEX[byte];
  return text;
}

/** Bytes as their text if they all are printable UTF-8, and else in hexadecimal. Other cells stay. */
export function spellBytes(cells: unknown[]): unknown[] {
  if (!cells.some((cell) => cell instanceof Uint8Array)) return cells;
  const spelt = (spell: (bytes: Uint8Array) => string): unknown[] =>
    cells.map((cell) => (cell instanceof Uint8Array ? spell(cell) : cell));
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const texts = spelt((bytes) => decoder.decode(bytes));
  return texts.some((text) => /(?![\t\n\r])[\p{Cc}\ufffd]/u.test(String(text)))
    ? spelt(toHex)
    : texts;
}

/** The two's complement integer in these bytes, the most significant first. */
export function bytesToInteger(bytes: Uint8Array): bigint {
  return BigInt.asIntN(8 * bytes.length, BigInt(`0x0${toHex(bytes)}`));
}

function spellDecimal(units: bigint, scale: number): string {
  if (scale <= 0) return String(units * 10n ** BigInt(-scale));
  const digits = String(units < 0n ? -units : units).padStart(scale + 1, "0");
  const fraction = digits.slice(-scale).replace(/0+$/, "");
  return `${units < 0n ? "-" : ""}${digits.slice(0, -scale)}${fraction && "."}${fraction}`;
}

/** A double tells apart all decimals of 15 digits, and holds each power of ten up to 10²². */
const SHORT = 10n ** 15n;
const LARGEST_EXACT_POWER = 22;

/**
 * The values units × 10^−scale, each as the nearest double. If that would lose digits of a whole
 * part, or merge two values, they all are text.
 */
export function decimalValues(units: (bigint | null)[], scale: number): (number | string | null)[] {
  const areShort = units.every((each) => each === null || (each < SHORT && each > -SHORT));
  if (areShort && scale >= 0 && scale <= LARGEST_EXACT_POWER) {
    const divisor = Number(`1e${scale}`);
    return units.map((each) => (each === null ? null : Number(each) / divisor));
  }
  const texts = units.map((each) => (each === null ? null : spellDecimal(each, scale)));
  const numbers = texts.map((text) => (text === null ? null : Number(text)));
  if (numbers.some((value) => Math.abs(value ?? 0) > Number.MAX_SAFE_INTEGER)) return texts;
  const sorted = Array.from(numbers.keys())
    .filter((row) => numbers[row] !== null)
    .sort((a, b) => (numbers[a] as number) - (numbers[b] as number));
  const merges = (row: number, place: number): boolean =>
    numbers[row] === numbers[sorted[place + 1]] && texts[row] !== texts[sorted[place + 1]];
  return sorted.some(merges) ? texts : numbers;
}
