import { Random, startTeam, type Task } from "@twosided/core-math";
import type { Dataset } from "../data/dataset";
import type { Tree } from "../model/tree";
import { teamWorker } from "#workers";
import { Grower } from "./grow";
import { boostingKernel, STEP } from "./kernel";
import { prepareObjective } from "./objectives/index";
import type { BoostSettings } from "./options";
import { stepPositions } from "./position-bias";
import { chooseScales } from "./quantise";
import { createWorkspace, ORDER } from "./workspace";

/** One model to train, on some of a dataset's queries. */
export interface BoostJob {
  data: Dataset;
  /** By query. */
  isTrained: Uint8Array;
  settings: BoostSettings;
}

export interface Boosted {
  /** One for each round. The first also holds the starting score. */
  trees: Tree[];
  positionBiases: Float64Array;
}

/** @param afterTree says whether to go on */
export async function boost(
  { data, isTrained, settings }: BoostJob,
  threads: number,
  afterTree?: (tree: Tree) => Promise<boolean>,
): Promise<Boosted> {
  const work = createWorkspace(data, isTrained, settings, threads);
  const parts = work.partSums.length;
  const trees: Tree[] = [];
  const positionBiases = new Float64Array(settings.positionCount);
  const random = Random.fromSeed(settings.seed, "boost", ...settings.stream);
  const drawnCount = Math.max(1, Math.round(settings.columnSample * data.features.length));
  const team = await startTeam(boostingKernel, work, {
    workerModule: teamWorker(),
    threads: parts,
  });
  try {
    const base = prepareObjective(work);
    const grower = new Grower(work, team);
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
  } finally {
    await team.close();
  }
  return { trees, positionBiases };
}

export const boostTask: Task<BoostJob, Boosted> = { name: "models", run: (job) => boost(job, 1) };
