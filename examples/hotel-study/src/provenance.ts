import { defineAlgorithms, type AlgorithmVersions } from "@twosided/core-math/internal";
import { PAPERS } from "@twosided/study/internal";
import { name, version } from "../package.json";

/** Raise an algorithm's version whenever its numbers change. */
export const algorithmVersions = {
  "hotel study": { version: 4, papers: ["kaye2025"] },
  "simulated hotel market": { version: 3, papers: ["kaye2025"] },
} satisfies AlgorithmVersions<typeof PAPERS>;

export const provenanceOf = defineAlgorithms({ name, version }, algorithmVersions, PAPERS);
