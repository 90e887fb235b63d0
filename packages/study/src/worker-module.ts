export const workerModule = (): URL => new URL("../dist/worker.js", import.meta.url);

/** The module whose text, with all that it imports, tells this build's checkpoints from another's. */
export const codeModule = (): URL => new URL("../dist/index.js", import.meta.url);
