import { isMissing, sum, TwosidedError, type Column } from "@twosided/core-math";
import { spellBytes } from "@twosided/core-math/internal";
import { requireNumbers } from "../cells/join";
import { compacted } from "../compact";
import type { Kind } from "../request";

/** Undefined if some value is not a number that a double holds exactly. */
function asNumbers(chunks: Column[]): Float64Array | undefined {
  const numbers = new Float64Array(sum(chunks.map(({ length }) => length)));
  let row = 0;
  for (const chunk of chunks) {
    if (ArrayBuffer.isView(chunk) && typeof chunk[0] === "number") {
      numbers.set(chunk as ArrayLike<number>, row);
      row += chunk.length;
      continue;
    }
    for (let i = 0; i < chunk.length; i++, row++) {
      const value = chunk[i] ?? NaN;
      if (typeof value === "string" || typeof value === "object") return undefined;
      numbers[row] = Number(value);
      if (typeof value === "bigint" && !Number.isSafeInteger(numbers[row])) return undefined;
    }
  }
  return numbers;
}

function asText(chunks: Column[]): unknown[] {
  // A search's rows share its time, and one string for them all keeps a long log small.
  let time = NaN;
  let date = "";
  return spellBytes(chunks.flatMap((chunk) => Array.from(chunk))).map((value) => {
    // pandas tells an empty label from a null, and so do the models that were trained on it.
    if (value !== "" && isMissing(value)) return null;
    if (!(value instanceof Date)) return typeof value === "object" ? value : String(value);
    if (+value !== time) [time, date] = [+value, value.toISOString()];
    return date;
  });
}

/** Gives typed values the form that a CSV file's would have: doubles, or text with null. */
export function plainColumn(name: string, kind: Kind, chunks: Column[], isCompact = false): Column {
  const numbers = kind === "text" ? undefined : asNumbers(chunks);
  if (numbers) return isCompact ? compacted([numbers])[0] : numbers;
  return kind === "number" ? requireNumbers(name, asText(chunks), isCompact) : asText(chunks);
}

/** Parquet and Arrow files end with the signature that they start with. */
export function requireEnding(file: ArrayBuffer, format: string, signature: string): void {
  const ending = String.fromCharCode(...new Uint8Array(file.slice(-signature.length)));
  if (ending === signature && file.byteLength > 2 * signature.length) return;
  const problem = `The ${format} file is cut short. Copy or save it again.`;
  throw new TwosidedError("unreadable-file", problem);
}
