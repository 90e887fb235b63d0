export const workerModule = (): URL => new URL("./worker.browser.js", import.meta.url);
