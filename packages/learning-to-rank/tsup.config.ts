import type { Options } from "tsup";
import { library } from "../../tsup.base";
import { browserWorkers, embedWorkers } from "../../tsup.workers";

let compiling: Promise<string> | undefined;

async function compileKernels(entry: string): Promise<string> {
  const asc = await import("assemblyscript/asc");
  let binary = "";
  const flags = [
    "-O3",
    "--noAssert",
    "--importMemory",
    "--runtime",
    "stub",
    "--enable",
    "simd",
    "-o",
    "kernels.wasm",
  ];
  const { error, stderr } = await asc.main([entry, ...flags], {
    writeFile: (_, contents) => void (binary = Buffer.from(contents).toString("base64")),
  });
  if (error) throw new Error(`${error.message}\n${stderr}`);
  return `export const BINARY = "${binary}";`;
}

/** Turns assembly/kernels.ts into a module that holds its WebAssembly, so that no file is fetched. */
const assemblyScript: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "assemblyscript",
  setup(build) {
    build.onLoad({ filter: /assembly[\\/]kernels\.ts$/ }, async () => ({
      contents: await (compiling ??= compileKernels("assembly/kernels.ts")),
    }));
  },
};

// Every entry is built directly into dist, from where the code finds its workers.
const publicEntries = { index: "src/index.ts", sessions: "src/sessions/index.ts" };

const base = library(Object.values(publicEntries));

export default {
  ...base,
  entry: {
    ...publicEntries,
    worker: "src/worker.ts",
    "pool-worker": "src/pool-worker.ts",
    "worker-modules": "src/worker-modules.ts",
    "worker-modules.browser": "src/worker-modules.browser.ts",
    kernels: "assembly/kernels.ts",
  },
  dts: { entry: publicEntries },
  esbuildPlugins: [...(base.esbuildPlugins ?? []), assemblyScript],
  async onSuccess() {
    await browserWorkers(["worker", "pool-worker"]);
    await embedWorkers({ worker: ["teamWorker"], "pool-worker": ["poolWorker"] });
  },
};
