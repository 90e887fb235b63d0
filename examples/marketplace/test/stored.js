import { runStudy } from "../src/study";

export const results = {
  "marketplace study": () => runStudy({ days: 2, epsilons: [1], replicates: 2 }),
};
