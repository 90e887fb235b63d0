export function openFile(): never {
  throw new Error("A browser cannot open a path. Pass the file's bytes or stream.");
}

export const listFolder = openFile;

/** A page reads on the thread that calls. */
export const workerModule = undefined;
