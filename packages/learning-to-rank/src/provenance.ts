import { defineAlgorithms, type AlgorithmVersions } from "@twosided/core-math/internal";
import { name, version } from "../package.json";
import { PAPERS } from "./papers";

/** Raise an algorithm's version whenever its numbers change. */
export const algorithmVersions = {
  LambdaMART: { version: 2, papers: ["burges2010"] },
  "reader of LightGBM models": { version: 2, papers: ["ke2017"] },
  "reader of XGBoost models": { version: 2, papers: ["chen2016"] },
  "platform model": { version: 3, papers: ["kaye2025", "burges2010", "beggs1981", "mundlak1978"] },
  "sequential logit": { version: 1, papers: ["beggs1981"] },
  "sequential logit by slot": { version: 1, papers: ["kaye2025", "beggs1981"] },
  "ranking metrics": { version: 1, papers: ["jarvelin2002"] },
  "bootstrap comparison of rankers": { version: 1, papers: ["jarvelin2002"] },
  "propensities of slots": { version: 1, papers: ["hausman1984"] },
  TreeSHAP: { version: 1, papers: ["lundberg2018"] },
  "out-of-fold target rates": { version: 1, papers: ["miccibarreca2001"] },
  "exact price responses": { version: 1, papers: ["kaye2025"] },
  "smoothed price responses": { version: 1, papers: ["kaye2025"] },
  "off-policy estimates of rankings": {
    version: 1,
    papers: ["li2018", "mcinerney2020", "kiyohara2022"],
  },
  "two-stage session recommender": { version: 2, papers: ["zhang2019"] },
  "session metrics": { version: 1, papers: ["zhang2019"] },
  "item property factors": { version: 1, papers: ["zhang2019"] },
} satisfies AlgorithmVersions<typeof PAPERS>;

export const provenanceOf = defineAlgorithms({ name, version }, algorithmVersions, PAPERS);
