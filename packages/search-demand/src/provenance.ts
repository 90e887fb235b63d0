import { defineAlgorithms, type AlgorithmVersions } from "@twosided/core-math/internal";
import { name, version } from "../package.json";
import { PAPERS } from "./papers";

/** Raise an algorithm's version whenever its numbers change. */
export const algorithmVersions = {
  "exact likelihood of sequential search": { version: 2, papers: ["weitzman1979", "kaye2025"] },
  "exact likelihood of search and discovery": {
    version: 1,
    papers: ["weitzman1979", "greminger2022"],
  },
  "model of search and discovery": { version: 1, papers: ["weitzman1979", "greminger2022"] },
  "logit-smoothed likelihood of sequential search": {
    version: 1,
    papers: ["weitzman1979", "ursu2018"],
  },
  "GHK likelihood of sequential search": { version: 1, papers: ["weitzman1979", "ursu2025"] },
  "model of sequential search": { version: 1, papers: ["weitzman1979", "kaye2025"] },
  "test of demand shocks": { version: 1, papers: [] },
  "test of price as a signal": { version: 1, papers: [] },
  "score test of beliefs": { version: 1, papers: ["kaye2025"] },
  "conditional logit": { version: 2, papers: ["mcfadden1974"] },
  "mixed logit": { version: 2, papers: ["mcfadden2000"] },
  "test of position accounts": { version: 1, papers: ["vuong1989", "kaye2025"] },
  "profile likelihood": { version: 1, papers: ["kaye2025"] },
  "reduced-form position effects": { version: 1, papers: ["ursu2018"] },
} satisfies AlgorithmVersions<typeof PAPERS>;

export const provenanceOf = defineAlgorithms({ name, version }, algorithmVersions, PAPERS);
