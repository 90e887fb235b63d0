import { workerModule } from "#workers";
import {
  mean,
  replicateTask,
  runReplicates,
  startTeam,
  type Random,
  type Task,
} from "@twosided/core-math";
import { crossProducts, drawWithReplacement } from "@twosided/core-math/internal";
import { kernelState, likelihoodKernel, type Pass, type Sample } from "../likelihood/kernel";
import type { Freedom } from "./coordinates";
import { turnSpreadsPositive } from "./correlations";
import { Estimation, type Optimum } from "./estimation";
import type { FitSettings } from "./options";

/** Where each refit starts, and how it climbs. */
interface Climb {
  start: Float64Array;
  freedom: Freedom;
  pass: Pass;
}

interface RefitJob extends Climb {
  sample: Sample;
  settings: FitSettings;
  clickRateShift: number;
}

async function refit(
  estimation: Estimation,
  { start, freedom, pass }: Climb,
  random: Random,
): Promise<Pick<Optimum, "values" | "converged">> {
  const { clusters, multiplicity } = estimation.state;
  multiplicity.fill(0);
  for (const cluster of drawWithReplacement(clusters.length - 1, random)) {
    for (let unit = clusters[cluster]; unit < clusters[cluster + 1]; unit++) multiplicity[unit]++;
  }
  const { values, converged } = await estimation.climb(start, freedom, pass, { gain: 5e-3 });
  multiplicity.fill(1);
  turnSpreadsPositive(estimation.layout, values);
  return { values, converged };
}

const refitTask = replicateTask("search-demand/bootstrap", async (job: RefitJob, { random }) => {
  const state = kernelState(job.sample);
  const team = await startTeam(likelihoodKernel, state, {
    workerModule: workerModule(),
    threads: 1,
  });
  const estimation = new Estimation(state, team, job.settings);
  estimation.clickRateShift = job.clickRateShift;
  return refit(estimation, job, random);
});

/** For a worker module's `serveTasks`, so that a fit's bootstrap can be given its executor. */
export const searchDemandTasks: readonly Task<never, unknown>[] = [refitTask];

/**
 * Refits on clusters drawn with replacement: on the executor if there is one, or else on the fit's
 * own threads. Beliefs and fee rates stay as they were learned.
 */
export async function bootstrap(
  estimation: Estimation,
  optimum: Optimum,
): Promise<{ covariance: Float64Array; unconverged: number }> {
  const { design, listing, actions, conditions, units, clusters } = estimation.state;
  const { executor, signal, onProgress, ...settings } = estimation.settings;
  const job: RefitJob = {
    sample: { design, listing, actions, conditions, units, clusters },
    settings,
    clickRateShift: estimation.clickRateShift,
    start: optimum.values,
    freedom: optimum.coordinates.freedom,
    pass: { ...optimum.pass, depth: Math.min(optimum.pass.depth, 10) },
  };
  const task = executor
    ? refitTask
    : replicateTask(refitTask.name, (climb: RefitJob, { random }) =>
        refit(estimation, climb, random),
      );
  const { replicates, seed } = settings;
  const { iterations } = estimation;
  const refits = await runReplicates(task, job, { replicates, seed, executor, signal, onProgress });
  // The count is that of the fit itself, wherever its replicates ran.
  estimation.iterations = iterations;
  const departures = Array.from(optimum.values, (_, i) => {
    const estimates = Float64Array.from(refits, ({ values }) => values[i]);
    const centre = mean(estimates);
    return estimates.map((estimate) => estimate - centre);
  });
  return {
    covariance: crossProducts(departures).map((x) => x / (replicates - 1)),
    unconverged: refits.filter(({ converged }) => !converged).length,
  };
}
