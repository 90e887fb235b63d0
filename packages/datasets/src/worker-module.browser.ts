/** A page reads on the thread that calls. */
export const workerModule = (): undefined => undefined;
