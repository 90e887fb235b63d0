// A total's variance is the sum of three parts. With Δ the change between a probe's two runs, w its
// weight and v its probeWeight,
//   choice of markets: from the differences between neighbours, by `varianceOfSampledTotal`,
//   lists and draws: the mean over rounds of Σ w v Δ² / 2,
//   estimates: the mean over replicates of (Σ w v Δ)², less the variance of choosing the probes.
// The degrees of freedom are 1 / Σ (a part's share of the variance)² / its degrees.
// Symbols: docs/notation.md#prices-and-welfare.
import { sum } from "@twosided/core-math";
import { dot, studentReach, varianceOfSampledTotal } from "@twosided/core-math/internal";
import type { SamplingError } from "../rows";
import type { Numbers } from "./numbers";

/** Two runs of a probe, which is one of the few markets that are run again. */
export interface Move {
  /** Its weight in the table, and the number of the table's markets that it stands for. */
  weight: number;
  probeWeight: number;
  before: Numbers;
  after: Numbers;
}

export interface Probed {
  markets: { weight: number; numbers: Numbers }[];
  /** By replicate: from the estimates as they are, to a draw from their sampling distribution. */
  redrawn: Move[][];
  /** By round: runs that differ in their draws, and in the weights of their lists. */
  repeated: Move[][];
}

function changeIn({ before, after }: Move, name: string): number {
  return (after[name] ?? 0) - (before[name] ?? 0);
}

interface Source {
  variance: number;
  degrees: number;
}

export function ofChoosingMarkets(values: number[], weights: number[]): Source {
  const degrees = weights.filter((weight) => weight > 1).length - 1;
  return { variance: varianceOfSampledTotal(values, weights), degrees };
}

/** The part of the markets' own noise that `ofChoosingMarkets` does not see: Σ weight · variance. */
function ofListsAndDraws({ repeated }: Probed, name: string): Source {
  const parts = repeated
    .flat()
    .map((move) => (move.weight * move.probeWeight * changeIn(move, name) ** 2) / 2);
  return { variance: sum(parts) / repeated.length, degrees: parts.length };
}

/** The probes' squared total also holds the variance of choosing them. That is taken off, up to half of it. */
function ofEstimates({ redrawn }: Probed, name: string): Source {
  const replicates = redrawn.length;
  if (replicates === 0) return { variance: 0, degrees: 0 };
  let squares = 0;
  let noise = 0;
  for (const moves of redrawn) {
    const probeWeights = moves.map(({ probeWeight }) => probeWeight);
    const changes = moves.map((move) => move.weight * changeIn(move, name));
    squares += dot(probeWeights, changes) ** 2;
    noise += varianceOfSampledTotal(changes, probeWeights) || 0;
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
  const { markets } = probed;
  const sources = [
    ofChoosingMarkets(
      markets.map(({ numbers }) => numbers[name] ?? 0),
      markets.map(({ weight }) => weight),
    ),
    ofListsAndDraws(probed, name),
    ofEstimates(probed, name),
  ].filter(({ variance }) => variance !== 0);
  const total = sum(sources.map(({ variance }) => variance));
  if (!Number.isFinite(total)) return null;
  const doubt = sum(sources.map(({ variance, degrees }) => (variance / total) ** 2 / degrees));
  const degrees = Math.max(1, Math.min(Math.round(1 / doubt), MOST_DEGREES));
  const stdError = Math.sqrt(total);
  const margin = studentReach(level, degrees) * stdError;
  return { lower: estimate - margin, upper: estimate + margin, stdError };
}
