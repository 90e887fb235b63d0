import { createHash } from "node:crypto";
import { TwosidedError } from "../errors";
import { NotData, openObject } from "../parallel/portable";

/** A longer description is replaced by its hash. */
const LONGEST_TEXT = 2048;
/** `Hash.update` takes under 2 GiB at a time. */
const SLICE_BYTES = 2 ** 30;

/** The hash of text or bytes, in hexadecimal. */
export function sha256(data: string | ArrayBufferView): string {
  const hash = createHash("sha256");
  if (typeof data === "string") return hash.update(data).digest("hex");
  for (let start = 0; start < data.byteLength; start += SLICE_BYTES) {
    const length = Math.min(SLICE_BYTES, data.byteLength - start);
    hash.update(new Uint8Array(data.buffer, data.byteOffset + start, length));
  }
  return hash.digest("hex");
}

function describePrimitive(value: unknown): string {
  if (typeof value === "symbol") throw new NotData("a symbol");
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  return Object.is(value, -0) ? "-0" : String(value);
}

/**
 * Makes a function that hashes values by their content. It reads each large object once, so they
 * must not change while it is in use. It throws {@link NotData}.
 */
export function digester({ allowsModels = true } = {}): (value: unknown) => string {
  const known = new Map<object, string>();

  function describe(value: unknown, depth: number): string {
    if (value === null || (typeof value !== "object" && typeof value !== "function"))
      return describePrimitive(value);
    let text = known.get(value);
    if (text !== undefined) return text;
    if (ArrayBuffer.isView(value)) {
      text = `${value.constructor.name}#${sha256(value)}`;
      if (value.byteLength > LONGEST_TEXT) known.set(value, text);
      return text;
    }
    const { contents, as = "" } = openObject(value, depth);
    if (as === "model" && !allowsModels) throw new NotData("a model");
    const isArray = Array.isArray(contents);
    if (isArray && !as && contents.length > 64 && isAllNumbers(contents))
      text = `numbers#${sha256(Float64Array.from(contents))}`;
    else {
      text = as + (isArray ? "[" : "{");
      for (const key of isArray ? contents.keys() : Object.keys(contents)) {
        const label = isArray ? "" : `${JSON.stringify(key)}:`;
        text += `${label}${describe(contents[key as never], depth + 1)},`;
        if (text.length > LONGEST_TEXT) text = `#${sha256(text)};`;
      }
      if (!text.startsWith("#")) return `${text})`;
      text = `#${sha256(text)}`;
    }
    known.set(value, text);
    return text;
  }

  return (value) => sha256(describe(value, 0));
}

/** NaN is left out, since its bits vary in a typed array. */
function isAllNumbers(values: unknown[]): boolean {
  for (const value of values) if (typeof value !== "number" || Number.isNaN(value)) return false;
  return true;
}

/** Hashes a value that must be data. `subject` names it in the error. */
export function digestData(subject: string, value: unknown, allowsModels = true): string {
  try {
    return digester({ allowsModels })(value);
  } catch (error) {
    if (!(error instanceof NotData)) throw error;
    const message = `${subject} must be plain data, but holds ${error.message}.`;
    throw new TwosidedError("unsupported", message);
  }
}

/** The SHA-256 of plain data and portable models, to stand for a large input in several steps. */
export function digest(value: unknown): string {
  return digestData("digest: the value", value);
}
