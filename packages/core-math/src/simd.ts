type ArrayType = typeof Int32Array | typeof Float32Array | typeof Float64Array;

/** The type and the length of each array in the kernels' memory. */
export type MemoryLayout = Record<string, readonly [ArrayType, number]>;

/** SIMD kernels, and the arrays on which they work. */
export type Workspace<Kernel extends string, Layout extends MemoryLayout> = {
  [Name in keyof Layout]: Layout[Name][0]["prototype"];
} & { kernels: Record<Kernel, (...numbers: number[]) => number> };

const PAGE_BYTES = 65536;
/** The kernels' own constants lie below this. */
const FIRST_BYTE = 16384;
/** Kernels work in whole vectors, and so run a little past the end of an array. */
const SLACK = 4;
const CACHE_LINE = 64;

const compiled = new Map<string, WebAssembly.Module>();

/** @param binary WebAssembly in base 64, as the build writes it. It is compiled once. */
export function compileKernels(binary: string): WebAssembly.Module {
  if (!compiled.has(binary)) {
    const text = atob(binary);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    compiled.set(binary, new WebAssembly.Module(bytes));
  }
  return compiled.get(binary) as WebAssembly.Module;
}

/** Gives the kernels a memory of their own. Each array's address goes to the global of its name. */
export function openWorkspace<Kernel extends string, Layout extends MemoryLayout>(
  binary: string,
  layout: Layout,
): Workspace<Kernel, Layout> {
  let end = FIRST_BYTE;
  const placed = Object.entries(layout).map(([name, [type, length]]) => {
    const start = end;
    end += Math.ceil(((length + SLACK) * type.BYTES_PER_ELEMENT) / CACHE_LINE) * CACHE_LINE;
    return { name, type, start, length: length + SLACK };
  });
  const memory = new WebAssembly.Memory({ initial: Math.ceil(end / PAGE_BYTES) });
  const { exports } = new WebAssembly.Instance(compileKernels(binary), { env: { memory } });
  const arrays = placed.map(({ name, type, start, length }) => {
    (exports[name] as WebAssembly.Global).value = start;
    return [name, new type(memory.buffer, start, length)];
  });
  return Object.fromEntries([...arrays, ["kernels", exports]]);
}
