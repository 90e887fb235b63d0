import { Random, startTeam, type Task } from "@twosided/core-math";
import type { Dataset } from "../data/dataset";
import type { Tree } from "../model/tree";
import { teamWorker } from "#workers";
import { Grower } from "./grow";
import { boostingKernel, STEP } from "./kernel";
import { shareGains, startScores } from "./objectives/index";
import type { BoostSettings } from "./options";
import { stepPositions } from "./position-bias";
import { PriceSlopes } from "./price-slopes";
import { chooseScales } from "./quantise";
import { createWorkspace, ORDER, SCALE } from "./workspace";

/** One model to train, on some of a dataset's queries. */
export interface Model {
  /** By query. */
  isTrained: Uint8Array;
  /** Labels its random stream. */
  stream: number[];
}

export interface BoostJob extends Model {
  data: Dataset;
  settings: BoostSettings;
}

export interface Boosted {
  /** The trees that each round added. The first round's also hold the starting score. */
  rounds: Tree[][];
  positionBiases: Float64Array;
}

/** Trains models of one dataset in turn, with the same memory and threads. */
export interface Booster {
  /** @param afterRound says whether to go on */
  train(
    model: Model,
    afterRound?: (trees: Tree[], positionBiases: Float64Array) => Promise<boolean>,
  ): Promise<Boosted>;
  close(): Promise<void>;
}

export async function startBooster(
  data: Dataset,
  settings: BoostSettings,
  threads: number,
): Promise<Booster> {
  const work = createWorkspace(data, settings, threads);
  const parts = work.partSums.length;
  const drawnCount = Math.max(1, Math.round(settings.columnSample * data.features.length));
  const team = await startTeam(boostingKernel, work, {
    workerModule: teamWorker(),
    threads: parts,
    inlineBudget: 0,
  });
  shareGains(work);
  const grower = new Grower(work, team);
  const differentiate = async (price: number, random: Random): Promise<void> => {
    work.orders[ORDER.price] = price;
    work.orders[ORDER.key] = random.integer(2 ** 31);
    random.shuffle(work.isDrawn.fill(0).fill(1, 0, drawnCount));
    await team.run(STEP.gradients, parts);
    chooseScales(work);
    await team.run(STEP.pack, parts);
  };
  const boostSlopes = async (slopes: PriceSlopes, random: Random): Promise<Tree[]> => {
    const price = slopes.draw(random);
    const sure = work.scales[SCALE.sure];
    await differentiate(price, random);
    // The plain trees' sampling follows their own gradients.
    work.scales[SCALE.sure] = sure;
    // A slope that depended on a feature would make the score rise with it at some prices, and fall at others.
    data.features.forEach(({ input }, index) => {
      if (settings.monotone[input] !== 0) work.isDrawn[index] = 0;
    });
    const constants = slopes.stepConstants();
    return [
      ...constants,
      ...slopes.adopt(price, await grower.growDepartures(slopes.limits(price))),
    ];
  };
  return {
    async train({ isTrained, stream }, afterRound) {
      const rounds: Tree[][] = [];
      const positionBiases = new Float64Array(settings.positionCount);
      const random = Random.fromSeed(settings.seed, "boost", ...stream);
      const slopes = new PriceSlopes(work);
      work.isTrained.set(isTrained);
      work.scales.fill(0);
      const base = startScores(work);
      for (let round = 0; round < settings.trees; round++) {
        const trees = slopes.isDue(round) ? await boostSlopes(slopes, random) : [];
        await differentiate(-1, random);
        stepPositions(work, positionBiases);
        trees.push(await grower.grow(round === 0 ? base : 0));
        rounds.push(trees);
        if (afterRound && !(await afterRound(trees, positionBiases))) break;
      }
      return { rounds, positionBiases };
    },
    close: () => team.close(),
  };
}

/** A job of this many rows × trees takes about as long as a worker does to start. */
const LONG_JOB = 2e6;

export const boostTask: Task<BoostJob, Boosted> = {
  name: "learning-to-rank/boost",
  isLong: ({ data, settings }) => data.label.length * settings.trees >= LONG_JOB,
  async run(job) {
    const booster = await startBooster(job.data, job.settings, 1);
    return booster.train(job).finally(booster.close);
  },
};

/** For `serveTasks`, in the worker module of an executor that is to train rankers. */
export const rankerTasks: readonly Task<never, unknown>[] = [boostTask];
