import { defineAlgorithms, type AlgorithmVersions } from "@twosided/core-math/internal";
import { name, version } from "../package.json";
import { PAPERS } from "./papers";

/** Raise an algorithm's version whenever its numbers change. */
export const algorithmVersions = {
  adaptiveRanking: { version: 2, papers: ["xu2022"] },
  mpbUcb: { version: 1, papers: ["xu2022"] },
  singlePurchase: { version: 1, papers: ["xu2022"] },
  keepViewing: { version: 1, papers: ["xu2022"] },
  exploreThenExploit: { version: 1, papers: ["xu2022"] },
  fitPurchaseModel: { version: 2, papers: ["xu2022"] },
} satisfies AlgorithmVersions<typeof PAPERS>;

export const provenanceOf = defineAlgorithms({ name, version }, algorithmVersions, PAPERS);
