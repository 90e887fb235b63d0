import { defineAlgorithms, type AlgorithmVersions } from "@twosided/core-math/internal";
import { name, version } from "../package.json";
import { PAPERS } from "./papers";

/** Raise an algorithm's version whenever its numbers change. */
export const algorithmVersions = {
  "certified Bertrand equilibrium": { version: 4, papers: ["berry1995", "kaye2025"] },
  "inversion of first-order conditions": { version: 3, papers: ["berry1995", "kaye2025"] },
  "two-stage least squares": { version: 1, papers: ["basmann1957"] },
  "cost curve by two-stage least squares": { version: 1, papers: ["kaye2025", "basmann1957"] },
  "cost curve in three steps": { version: 1, papers: ["kaye2025"] },
  "cost curve shrunk by class": { version: 1, papers: ["kaye2025", "basmann1957"] },
  "elasticities under a ranker": { version: 2, papers: ["kaye2025"] },
  "welfare table": { version: 3, papers: ["kaye2025"] },
  "accounts at given prices": { version: 3, papers: ["kaye2025"] },
  "policy frontier": { version: 3, papers: ["kaye2025"] },
} satisfies AlgorithmVersions<typeof PAPERS>;

export const provenanceOf = defineAlgorithms({ name, version }, algorithmVersions, PAPERS);
