import { fileURLToPath } from "node:url";

/** A file of the real data or reference figures, which lie beside the repository. */
export const sharedPath = (path) =>
  fileURLToPath(new URL(`../../../shared/${path}`, import.meta.url));
