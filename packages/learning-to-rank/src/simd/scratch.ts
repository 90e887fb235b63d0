import { compileKernels } from "@twosided/core-math/internal";
import { BINARY } from "#kernels";

type Kernels = Record<"lambdaRank" | "locate" | "route", (...numbers: number[]) => number>;

const PAGE_BYTES = 65536;
const FIRST_PAGES = 64;

let current: { exports: Kernels; buffer: ArrayBuffer } | undefined;

/**
 * Kernels with at least this much memory. One that is too small is replaced, and never grown: growing
 * detaches a buffer, after which V8 checks every typed array of the thread at each access. That made
 * inner loops up to 45% slower, in the caller's code too.
 */
function withMemory(bytes: number): { exports: Kernels; buffer: ArrayBuffer } {
  if (current && bytes <= current.buffer.byteLength) return current;
  const memory = new WebAssembly.Memory({
    initial: FIRST_PAGES + Math.ceil((1.25 * bytes) / PAGE_BYTES),
  });
  const { exports } = new WebAssembly.Instance(compileKernels(BINARY), { env: { memory } });
  return (current = { exports: exports as Kernels, buffer: memory.buffer });
}

/** This thread's SIMD kernels, until the next `scratch`. Their parameters are documented under assembly/. */
export function kernels(): Kernels {
  return withMemory(0).exports;
}

type ArrayType = typeof Uint8Array | typeof Int32Array | typeof Float32Array | typeof Float64Array;
type Views<Layout extends Record<string, [ArrayType, number]>> = {
  [Name in keyof Layout]: Layout[Name][0]["prototype"];
};

/** The kernels' own constants lie below this. */
const FIRST_BYTE = 4096;
/** Kernels work in whole vectors, and so run a little past the end of an array. */
const SLACK = 64;

function layOut<Layout extends Record<string, [ArrayType, number]>>(
  layout: Layout,
  firstByte: number,
): Views<Layout> {
  let end = firstByte;
  const placed = Object.entries(layout).map(([name, [type, length]]) => {
    const start = end;
    end += Math.ceil(length / SLACK + 1) * SLACK * type.BYTES_PER_ELEMENT;
    return { name, type, start, length: length + SLACK };
  });
  const { buffer } = withMemory(end);
  return Object.fromEntries(
    placed.map(({ name, type, start, length }) => [name, new type(buffer, start, length)]),
  ) as Views<Layout>;
}

/**
 * Lays arrays out in the kernels' memory, where `byteOffset` is their address. They are not cleared,
 * and last only until the next call, so nothing may be awaited while they are in use.
 */
export function scratch<Layout extends Record<string, [ArrayType, number]>>(
  layout: Layout,
): Views<Layout> {
  return layOut(layout, PAGE_BYTES);
}

const LOCATOR = {
  values: [Float64Array, 2048],
  bins: [Uint8Array, 2048],
  edges: [Float64Array, 512],
  edgesBefore: [Uint8Array, 2048],
} satisfies Record<string, [ArrayType, number]>;
let locatorViews: Views<typeof LOCATOR> | undefined;

/** Arrays in the first page, which {@link scratch} leaves alone, as scoring uses both at once. */
export function locatorMemory(): Views<typeof LOCATOR> {
  if (locatorViews?.bins.buffer !== withMemory(0).buffer)
    locatorViews = layOut(LOCATOR, FIRST_BYTE);
  return locatorViews;
}
