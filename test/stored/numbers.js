const LONGEST_KEPT_WHOLE = 24;
const PARTS = 12;

/** Far above the last bits, in which processors and Node versions differ. */
const TOLERANCE = 1e-7;
/** Below this, a number is the rounding error of a zero, such as a residual. */
const NEGLIGIBLE = 1e-9;

/** Where the last bits of `Math` are sure to agree. */
export const ENGINE = `V8 ${parseInt(process.versions.v8)} on ${process.arch}`;

function collect(value, path, columns) {
  if (typeof value === "number" || typeof value === "boolean" || value === null) {
    (columns[path] ??= []).push(value === null ? NaN : Number(value));
  } else if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    for (const item of value) collect(item, path, columns);
  } else if (typeof value === "object" && !value.toJSON) {
    for (const [key, item] of Object.entries(value))
      if (key !== "provenance") collect(item, path ? `${path}.${key}` : key, columns);
  }
  return columns;
}

/** The mean of each part, under uneven weights so that a change of order shows. */
function condense(values) {
  const means = new Array(PARTS).fill(0);
  values.forEach((value, at) => {
    const weight = (1.5 + Math.sin(at)) / (values.length / PARTS);
    if (Number.isFinite(value)) means[at % PARTS] += weight * value;
  });
  return [`${values.filter(Number.isFinite).length} finite of ${values.length}`, ...means];
}

const toText = (value) => (Number.isFinite(value) ? +value.toPrecision(11) : value);

/**
 * Every number in a result, as one line of text for each field. A model's insides are left out,
 * since only its behaviour is promised.
 */
export function numbersOf(result) {
  return Object.fromEntries(
    Object.entries(collect(result, "", {})).map(([path, values]) => [
      path,
      (values.length > LONGEST_KEPT_WHOLE ? condense(values) : values).map(toText).join(", "),
    ]),
  );
}

/** The stored fields that have changed or gone. A new field is no change. */
export function changesIn(stored, current, tolerance = TOLERANCE) {
  return Object.keys(stored)
    .filter((path) => {
      const [before, after] = [stored[path], current[path] ?? "gone"].map((line) =>
        line.split(", "),
      );
      const isClose = (a, b) =>
        a === b || (Number.isFinite(+a) && Math.abs(a - b) <= tolerance * Math.abs(a) + NEGLIGIBLE);
      return before.length !== after.length || !before.every((a, at) => isClose(a, after[at]));
    })
    .map((path) => `${path}: was ${stored[path]}; is ${current[path] ?? "gone"}`);
}

/** A case puts under `onOneEngine` whatever turns last bits into larger changes, as a tree's splits do. */
export function comparable({ numbers, engine }, other) {
  const isKept = ([path]) => engine === other.engine || !path.startsWith("onOneEngine.");
  return Object.fromEntries(Object.entries(numbers).filter(isKept));
}

/**
 * Throws unless `current` may stand in place of `stored`. Each is `{ version, engine, numbers }`.
 * @param isRecording whether `current` is about to be stored
 */
export function requireSameOrNewer(stored, current, { isRecording, tolerance }) {
  if (!stored || current.version > stored.version) {
    if (isRecording) return;
    throw new Error("Nothing is stored for this version. Run `npm run record`.");
  }
  if (current.version < stored.version) throw new Error("A version may not fall.");
  const changes = changesIn(comparable(stored, current), current.numbers, tolerance);
  if (changes.length === 0) return;
  const remedy =
    stored.version === undefined
      ? "A saved model must keep its behaviour."
      : "If that is meant, raise the algorithm's version in src/provenance.ts and run `npm run record`.";
  throw new Error(`The numbers have changed. ${remedy}\n${changes.slice(0, 8).join("\n")}`);
}
