export const teamWorker = (): URL => new URL("./worker.browser.js", import.meta.url);
export const poolWorker = (): URL => new URL("./pool-worker.browser.js", import.meta.url);
