export const workerModule = (): URL | undefined => new URL("../dist/worker.js", import.meta.url);
