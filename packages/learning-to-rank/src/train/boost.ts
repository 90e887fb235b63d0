import { Random, startTeam, type Task } from "@twosided/core-math";
import type { Dataset } from "../data/dataset";
import type { Tree } from "../model/tree";
import { teamWorker } from "#workers";
import { Grower } from "./grow";
import { boostingKernel, STEP } from "./kernel";
import { shareGains, startScores } from "./objectives/index";
import type { BoostSettings } from "./options";
import { stepPositions } from "./position-bias";
import { chooseScales } from "./quantise";
import { createWorkspace, ORDER } from "./workspace";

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
  /** One for each round. The first also holds the starting score. */
  trees: Tree[];
  positionBiases: Float64Array;
}

/** Trains models of one dataset in turn, with the same memory and threads. */
export interface Booster {
  /** @param afterTree says whether to go on */
  train(model: Model, afterTree?: (tree: Tree) => Promise<boolean>): Promise<Boosted>;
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
  return {
    async train({ isTrained, stream }, afterTree) {
      const trees: Tree[] = [];
      const positionBiases = new Float64Array(settings.positionCount);
      const random = Random.fromSeed(settings.seed, "boost", ...stream);
      work.isTrained.set(isTrained);
      work.scales.fill(0);
      const base = startScores(work);
      for (let round = 0; round < settings.trees; round++) {
        work.orders[ORDER.key] = random.integer(2 ** 31);
        random.shuffle(work.isDrawn.fill(0).fill(1, 0, drawnCount));
        await team.run(STEP.gradients, parts);
        chooseScales(work);
        await team.run(STEP.pack, parts);
        stepPositions(work, positionBiases);
        trees.push(await grower.grow(round === 0 ? base : 0));
        if (afterTree && !(await afterTree(trees[round]))) break;
      }
      return { trees, positionBiases };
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
