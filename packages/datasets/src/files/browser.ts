export function openFile(): never {
  throw new Error("A browser cannot open a path. Pass the file's bytes or stream.");
}

export function listFolder(): never {
  return openFile();
}

export function fileSize(): never {
  return openFile();
}
