import { defineAlgorithms, type AlgorithmVersions } from "@twosided/core-math/internal";
import { name, version } from "../package.json";
import { PAPERS } from "./papers";

/** Raise an algorithm's version whenever its numbers change. */
export const algorithmVersions = {
  "marketplace study": { version: 3, papers: ["kaye2025", "chen2022", "xu2022"] },
} satisfies AlgorithmVersions<typeof PAPERS>;

export const provenanceOf = defineAlgorithms({ name, version }, algorithmVersions, PAPERS);
