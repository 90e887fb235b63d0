import { mean, sum } from "@twosided/core-math";
import { studentReach, varianceOfSampledTotal } from "@twosided/core-math/internal";
import type { SamplingError } from "../rows";
import type { Numbers } from "./numbers";

/** What the table's markets gave, and what a few of them, the probes, gave when they were changed. */
export interface Probed {
  markets: { weight: number; numbers: Numbers }[];
  probes: {
    /** Its weight in the table, and the number of the table's markets that it stands for. */
    weight: number;
    probeWeight: number;
    /** On the draws of `redrawn`, with the estimates as they are. */
    reference: Numbers;
    /** By replicate: with estimates drawn from their sampling distribution. */
    redrawn: Numbers[];
    /** Pairs that differ in their draws, and in the weights of their lists. */
    pairs: [Numbers, Numbers][];
  }[];
}

interface Source {
  variance: number;
  degrees: number;
}

function ofChoosingMarkets({ markets }: Probed, name: string): Source {
  const weights = markets.map(({ weight }) => weight);
  const values = markets.map(({ numbers }) => numbers[name] ?? 0);
  const degrees = weights.filter((weight) => weight > 1).length - 1;
  return { variance: varianceOfSampledTotal(values, weights), degrees };
}

/** The part of the markets' own noise that `ofChoosingMarkets` does not see: Σ weight · variance. */
function ofListsAndDraws({ probes }: Probed, name: string): Source {
  const parts = probes.map(({ weight, probeWeight, pairs }) => {
    const halfSquares = pairs.map(([a, b]) => ((a[name] ?? 0) - (b[name] ?? 0)) ** 2 / 2);
    return weight * probeWeight * mean(halfSquares);
  });
  return { variance: sum(parts), degrees: sum(probes.map(({ pairs }) => pairs.length)) };
}

/** The probes' squared total also holds the variance of choosing them. That is taken off, up to half of it. */
function ofEstimates({ probes }: Probed, name: string): Source {
  const replicates = probes[0].redrawn.length;
  if (replicates === 0) return { variance: 0, degrees: 0 };
  const probeWeights = probes.map(({ probeWeight }) => probeWeight);
  let [squares, noise] = [0, 0];
  for (let replicate = 0; replicate < replicates; replicate++) {
    const moves = probes.map(
      ({ weight, reference, redrawn }) =>
        weight * ((redrawn[replicate][name] ?? 0) - (reference[name] ?? 0)),
    );
    squares += sum(moves.map((move, i) => probeWeights[i] * move)) ** 2;
    noise += varianceOfSampledTotal(moves, probeWeights) || 0;
  }
  return { variance: Math.max(squares - noise, squares / 2) / replicates, degrees: replicates };
}

const MOST_DEGREES = 200;

/** Student's interval, with Satterthwaite's degrees of freedom. Null if a single drawn market stands for many. */
export function intervalOf(
  probed: Probed,
  name: string,
  estimate: number,
  level: number,
): SamplingError | null {
  const sources = [ofChoosingMarkets, ofListsAndDraws, ofEstimates]
    .map((source) => source(probed, name))
    .filter(({ variance }) => variance !== 0);
  const total = sum(sources.map(({ variance }) => variance));
  if (!Number.isFinite(total)) return null;
  const doubt = sum(sources.map(({ variance, degrees }) => (variance / total) ** 2 / degrees));
  const degrees = Math.max(1, Math.min(Math.round(1 / doubt), MOST_DEGREES));
  const stdError = Math.sqrt(total);
  const margin = studentReach(level, degrees) * stdError;
  return { lower: estimate - margin, upper: estimate + margin, stdError };
}
