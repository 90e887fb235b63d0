import { TwosidedError } from "../errors";
import {
  ifData,
  NotData,
  openObject,
  type Disguise,
  type ModelBuilders,
  type PortableModel,
} from "./portable";

/** A job's input, cut at its models and its large pieces, so that each can travel on its own. */
export interface Part {
  /** Plain data, with null in the place of each child. */
  body: unknown;
  children: [key: string | number, part: Part][];
  as?: Disguise;
  /** Names a part that occurs more than once, which a worker then keeps. */
  id?: string;
}

/** A part on its way to a thread: just its id, if the thread has it. */
export type SentPart =
  string | (Omit<Part, "children"> & { children: [string | number, SentPart][] });

/** Anything of about this many bytes is a part. */
const PART_BYTES = 4096;

/** Cuts each input into parts, without copying its data. Null if one is not data and models. */
export function cutIntoParts(inputs: readonly unknown[]): Part[] | null {
  const parts = new Map<object, Part>();
  let sharedCount = 0;

  /** The value as a part, or its size if it is small and plain. */
  function cut(value: unknown, depth: number): Part | number {
    if (typeof value === "symbol") throw new NotData("a symbol");
    if (typeof value === "string")
      return value.length < PART_BYTES ? 8 + value.length : { body: value, children: [] };
    if (value === null || (typeof value !== "object" && typeof value !== "function")) return 8;
    const known = parts.get(value);
    if (known) {
      known.id ??= String(sharedCount++);
      return known;
    }
    const part = ArrayBuffer.isView(value) ? cutView(value) : cutObject(value, depth);
    if (typeof part !== "number") parts.set(value, part);
    return part;
  }

  function cutObject(value: object, depth: number): Part | number {
    const { contents, as } = openObject(value, depth);
    const children: Part["children"] = [];
    let size = 8;
    for (const key of Array.isArray(contents) ? contents.keys() : Object.keys(contents)) {
      const child = cut(contents[key as never], depth + 1);
      if (typeof child === "number") size += child;
      else children.push([key, child]);
    }
    if (children.length === 0)
      return as || size >= PART_BYTES ? { body: contents, children, as } : size;
    const body = Array.isArray(contents) ? contents.slice() : { ...contents };
    for (const [key] of children) (body as Record<string, unknown>)[key] = null;
    return { body, children, as };
  }

  return ifData(() =>
    inputs.map((input) => {
      const part = cut(input, 0);
      return typeof part === "number" ? { body: input, children: [] } : part;
    }),
  );
}

function cutView(view: ArrayBufferView): Part | number {
  return view.buffer.byteLength < PART_BYTES ? view.byteLength : { body: view, children: [] };
}

/** Cloning a view would clone all of its buffer. */
function trim(body: unknown): unknown {
  const isWindow =
    ArrayBuffer.isView(body) &&
    !(body instanceof DataView) &&
    body.buffer instanceof ArrayBuffer &&
    body.byteLength < body.buffer.byteLength;
  return isWindow ? Uint8Array.prototype.slice.call(body) : body;
}

/** Leaves out the parts that a thread has, and adds the other shared ones to `held`. */
export function withoutHeld(part: Part, held: Set<string>): SentPart {
  if (part.id !== undefined) {
    if (held.has(part.id)) return part.id;
    held.add(part.id);
  }
  const children = part.children.map(([key, child]): [string | number, SentPart] => [
    key,
    withoutHeld(child, held),
  ]);
  return { ...part, body: trim(part.body), children };
}

/** Puts a value together again. Its shared parts come from `kept`, or are added to it. */
export function joinParts(
  part: SentPart,
  kept: Map<string, unknown>,
  builders: ModelBuilders,
): unknown {
  if (typeof part === "string") {
    // The job that brought the part has failed, and its error is the one that counts.
    if (!kept.has(part)) throw new TwosidedError("invalid-data", "A job's part is missing.");
    return kept.get(part);
  }
  for (const [key, child] of part.children) {
    // A key is only ever a place that is waiting for its child, never one inherited.
    if (!Object.hasOwn(part.body as object, key))
      throw new TwosidedError("invalid-data", "A job's parts do not fit together.");
    (part.body as Record<string, unknown>)[key] = joinParts(child, kept, builders);
  }
  const value = part.as ? undisguise(part.as, part.body, builders) : part.body;
  if (part.id !== undefined) kept.set(part.id, value);
  return value;
}

function undisguise(as: Disguise, contents: unknown, builders: ModelBuilders): unknown {
  if (as === "Map") return new Map(contents as [unknown, unknown][]);
  if (as === "Set") return new Set(contents as unknown[]);
  if (as === "Date") return new Date((contents as number[])[0]);
  const { kind, state } = contents as PortableModel;
  if (!Object.hasOwn(builders, kind))
    throw new TwosidedError("unsupported", `The worker module lists no model of kind "${kind}".`);
  return builders[kind](state as never);
}
