import {
  inlineExecutor,
  mean,
  meanInterval,
  replicateTask,
  runReplicates,
  type Executor,
} from "@twosided/core-math";
import {
  adaptiveRanking,
  exploreThenExploit,
  keepViewing,
  mpbUcb,
  simulateRegret,
  singlePurchase,
  type AdaptiveRankingOptions,
  type RankingLearner,
} from "@twosided/multi-purchase-ranking";
import { openShop, type Shop } from "./shops";

type Open = (known: AdaptiveRankingOptions & { horizon: number }) => RankingLearner;

const overOptimism = (open: typeof singlePurchase): Open[] =>
  [0.1, 0.3, 0.5].map((purchaseOptimism) => (known) => open({ ...known, purchaseOptimism }));
const overExploration = (variant: "A" | "B"): Open[] =>
  [1, 2, 5].map((exploration) => (known) => exploreThenExploit({ ...known, variant, exploration }));

/** Each learner's candidate settings. */
const learners: Record<string, Open[]> = {
  adaptiveRanking: [adaptiveRanking],
  "MPB-UCB": overOptimism(mpbUcb),
  "Single Purchase": overOptimism(singlePurchase),
  "Keep Viewing": overOptimism(keepViewing),
  "Explore-then-exploit A": overExploration("A"),
  "Explore-then-exploit B": overExploration("B"),
};

const TUNING = { replicates: 2, seed: -1 };
const POINTS = 25;

export interface RegretRow {
  shop: string;
  learner: string;
  round: number;
  regret: number;
  lower: number;
  upper: number;
}

interface Trial {
  shop: Shop;
  learner: string;
  candidate: number;
  rounds: number;
}

/** One run of one learner: its regret as the rounds go by. */
export const regretTask = {
  ...replicateTask("multi-purchase/regret", (trial: Trial, { seed }) => {
    const { learner, candidate, rounds } = trial;
    const { known, truth, drawContext } = openShop(trial.shop);
    const steps = Array.from({ length: POINTS }, (_, i) => (i + 1) / POINTS);
    const reportAt = steps.map((share) => Math.ceil(rounds * share ** 2));
    const ranker = learners[learner][candidate]({ ...known, horizon: rounds });
    return simulateRegret(ranker, truth, { rounds, reportAt, drawContext, seed });
  }),
  // Many calls run at once, so the pool can time their jobs and need not guess.
  isLong: () => false,
};

/** Tunes a learner on seeds of its own, then follows its mean regret over fresh runs. */
async function followLearner(
  trial: Omit<Trial, "candidate">,
  replicates: number,
  executor: Executor,
): Promise<RegretRow[]> {
  const tryOut = async (_: Open, candidate: number): Promise<number> => {
    const paths = await runReplicates(regretTask, { ...trial, candidate }, { ...TUNING, executor });
    return mean(paths.map((path) => path.at(-1)?.regret ?? NaN));
  };
  const candidates = learners[trial.learner];
  const regrets = candidates.length > 1 ? await Promise.all(candidates.map(tryOut)) : [0];
  const tuned = { ...trial, candidate: regrets.indexOf(Math.min(...regrets)) };
  const paths = await runReplicates(regretTask, tuned, { replicates, executor });
  return paths[0].map(({ round }, i) => {
    const values = paths.map((path) => path[i].regret);
    const regret = mean(values);
    // The interval is on the log scale, since regret is positive and skewed.
    const margin = replicates > 1 ? meanInterval(values).upper - regret : 0;
    const factor = Math.exp(margin / regret || 0);
    const { shop, learner } = trial;
    return {
      shop: shop.name,
      learner,
      round,
      regret,
      lower: regret / factor,
      upper: regret * factor,
    };
  });
}

/** Every learner in every shop. All meet the same consumers, run by run. */
export async function compareLearners(
  shops: Shop[],
  {
    rounds,
    replicates,
    executor = inlineExecutor,
  }: { rounds: number; replicates: number; executor?: Executor },
): Promise<RegretRow[]> {
  const rows = shops.flatMap((shop) =>
    Object.keys(learners).map((learner) =>
      followLearner({ shop, learner, rounds }, replicates, executor),
    ),
  );
  return (await Promise.all(rows)).flat();
}
