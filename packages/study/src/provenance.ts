import { defineAlgorithms, type AlgorithmVersions } from "@twosided/core-math/internal";
import { name, version } from "../package.json";
import { PAPERS } from "./papers";

/** Raise an algorithm's version whenever its numbers change. */
export const algorithmVersions = {
  "fitted marketplace": { version: 3, papers: ["kaye2025"] },
  "policy evaluation": { version: 3, papers: ["kaye2025"] },
  "ranking design": { version: 2, papers: ["kaye2025"] },
  "simulated marketplace": { version: 2, papers: ["kaye2025"] },
} satisfies AlgorithmVersions<typeof PAPERS>;

export const provenanceOf = defineAlgorithms({ name, version }, algorithmVersions, PAPERS);
