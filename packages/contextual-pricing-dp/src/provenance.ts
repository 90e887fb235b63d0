import { defineAlgorithms, type AlgorithmVersions } from "@twosided/core-math/internal";
import { name, version } from "../package.json";
import { PAPERS } from "./papers";

/** Raise an algorithm's version whenever its numbers change. */
export const algorithmVersions = {
  privatePricing: { version: 2, papers: ["chen2022", "balle2018", "karney2016"] },
  perturbedMlePricing: { version: 2, papers: ["chen2022", "balle2018", "karney2016"] },
  noisyInputPricing: { version: 2, papers: ["chen2022", "balle2018", "karney2016"] },
  localPricing: { version: 2, papers: ["chen2022"] },
  localSeller: { version: 2, papers: ["chen2022"] },
  localCustomer: { version: 2, papers: ["chen2022"] },
  optimisticPricing: { version: 2, papers: ["chen2022"] },
  thompsonPricing: { version: 2, papers: ["chen2022"] },
  fairPricing: { version: 2, papers: ["wangFairness"] },
  solveFairPrices: { version: 1, papers: ["wangFairness"] },
  fitDemand: { version: 1, papers: ["chen2022"] },
  fitPrivateDemand: { version: 2, papers: ["chen2022", "balle2018", "karney2016"] },
  simulatePricing: { version: 1, papers: ["chen2022"] },
  auditPrivacy: { version: 2, papers: ["jagielski2020"] },
} satisfies AlgorithmVersions<typeof PAPERS>;

export const provenanceOf = defineAlgorithms({ name, version }, algorithmVersions, PAPERS);
