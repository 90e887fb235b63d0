import type { Options } from "tsup";

const ENTRY = "assembly/kernels.ts";
const FLAGS = "-O3 --noAssert --importMemory --runtime stub --enable simd -o kernels.wasm";

let compiling: Promise<string> | undefined;

async function compileKernels(): Promise<string> {
  const asc = await import("assemblyscript/asc");
  let binary = "";
  const { error, stderr } = await asc.main([ENTRY, ...FLAGS.split(" ")], {
    writeFile: (_, contents) => void (binary = Buffer.from(contents).toString("base64")),
  });
  if (error) throw new Error(`${error.message}\n${stderr}`);
  return `export const BINARY = "${binary}";`;
}

/** Also builds assembly/kernels.ts, as a module that holds its WebAssembly, so that no file is fetched. */
export function withKernels(options: Options): Options {
  const { entry = [], esbuildPlugins = [] } = options;
  const named = Array.isArray(entry)
    ? Object.fromEntries(entry.map((path) => [path.replace(/^src\/|\.ts$/g, ""), path]))
    : entry;
  return {
    ...options,
    entry: { ...named, kernels: ENTRY },
    esbuildPlugins: [
      ...esbuildPlugins,
      {
        name: "assemblyscript",
        setup: (build) =>
          build.onLoad({ filter: /assembly[\\/]kernels\.ts$/ }, async () => ({
            contents: await (compiling ??= compileKernels()),
          })),
      },
    ],
  };
}
