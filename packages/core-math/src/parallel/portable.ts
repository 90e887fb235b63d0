/** A model as plain data, which can cross to a worker. */
export interface PortableModel {
  kind: string;
  state: unknown;
}

export interface Portable {
  toPortable(): PortableModel;
}

/** For each kind of model, the function that rebuilds it from its state. */
export type ModelBuilders = Record<string, (state: never) => unknown>;

/** What an object is rebuilt as, if it travels in another form. */
export type Disguise = "model" | "Map" | "Set" | "Date";

/** Deeper than this, a value is taken to hold itself. */
const MAX_DEPTH = 200;

/** Thrown from inside a walk over a value that turns out not to be data. */
export class NotData extends Error {}

/** An object as an array or a plain object. It throws {@link NotData} if it has no such form. */
export function openObject(value: object, depth: number): { contents: object; as?: Disguise } {
  if (depth > MAX_DEPTH) throw new NotData("a circular reference");
  const { toPortable } = value as Partial<Portable>;
  if (typeof toPortable === "function") return { contents: toPortable.call(value), as: "model" };
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === Array.prototype || prototype === null)
    return { contents: value };
  if (prototype === Map.prototype)
    return { contents: [...(value as Map<unknown, unknown>)], as: "Map" };
  if (prototype === Set.prototype) return { contents: [...(value as Set<unknown>)], as: "Set" };
  if (prototype === Date.prototype) return { contents: [Number(value)], as: "Date" };
  throw new NotData(
    typeof value === "function" ? "a function" : `an instance of ${value.constructor?.name}`,
  );
}

/** Null if `walk` meets something that is not data. */
export function ifData<Result>(walk: () => Result): Result | null {
  try {
    return walk();
  } catch (error) {
    if (error instanceof NotData) return null;
    throw error;
  }
}
