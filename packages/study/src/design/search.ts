// Where in a family to try next. A point is a ranker's free numbers, each scaled to run from 0 to 1.
// Each prediction is raised by `hope` times its error. A proposal then has the least shortfall
// Σ max(−slack, 0), and among those the highest objective. One for the frontier has the highest
// Σ direction · gain / range, over the three sides.
// Symbols: docs/notation.md#the-study.
import { halton, sum, type Random } from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";
import { fitSurrogate } from "./surrogate";

export interface Standing {
  objective: number;
  /** By constraint: how far it is cleared. */
  slacks: number[];
}

export interface Trial extends Standing {
  point: number[];
  /** What consumers, sellers and the platform gain. */
  sides: number[];
  /** Whether its equilibria were certified, within reach of today's prices. */
  isSound: boolean;
}

/** In standard deviations of the surrogate: a cautious proposal, a neutral one, and two hopeful ones. */
const HOPES = [-0.5, 0, 1, 2.5];
const RANDOM_STARTS = 100;
const CLIMBS = 2;
const STEPS = 150;
/** A proposal this near to a trial would teach nothing. */
const SAME_POINT = 0.005;
/** Failures are slow to solve, so the frontier keeps this many times as far from them as from a success. */
const FRONTIER_BERTH = 3;

export function shortfall({ slacks }: Standing): number {
  return sum(slacks.map((slack) => Math.max(-slack, 0)));
}

/** Meeting the constraints comes first, and then the objective. */
function compareStandings(a: Standing, b: Standing): number {
  return shortfall(a) - shortfall(b) || b.objective - a.objective;
}

function soundOrAll<One extends Trial>(trials: One[], fewest = 1): One[] {
  const sound = trials.filter(({ isSound }) => isSound);
  return sound.length >= fewest ? sound : trials;
}

export function bestTrial<One extends Trial>(trials: One[]): One {
  return soundOrAll(trials).toSorted(compareStandings)[0];
}

/** Whether no other sound one is as good for all three sides, and better for one. */
export function isEfficient(
  own: Pick<Trial, "sides" | "isSound">,
  all: Pick<Trial, "sides" | "isSound">[],
): boolean {
  const beats = ({ sides, isSound }: typeof own): boolean =>
    isSound &&
    sides.every((gain, k) => gain >= own.sides[k]) &&
    sides.some((gain, k) => gain > own.sides[k]);
  return own.isSound && !all.some(beats);
}

/** The centre, and evenly spread points. They reach a little past the ends, where the best often lies. */
export function firstPoints(dimensions: number, random: Random): number[][] {
  const shifts = Array.from({ length: dimensions }, () => random.uniform());
  const spread = Array.from({ length: 4 * dimensions + 3 }, (_, i) =>
    shifts.map((shift, k) => clamp(1.1 * ((halton(i + 1, k) + shift) % 1) - 0.05, 0, 1)),
  );
  return withoutRepeats([shifts.map(() => 0.5), ...spread], []);
}

function withoutRepeats(proposed: number[][], tried: number[][]): number[][] {
  const areSame = (a: number[], b: number[]): boolean =>
    a.every((value, k) => Math.abs(value - b[k]) < SAME_POINT);
  return proposed.filter(
    (point, i) => ![...tried, ...proposed.slice(0, i)].some((other) => areSame(point, other)),
  );
}

/** Climbs from the best of many starts, by random steps that grow after a success and shrink after a failure. */
function climb(judge: (point: number[]) => Standing, known: number[][], random: Random): number[] {
  const anywhere = Array.from({ length: RANDOM_STARTS }, () =>
    known[0].map(() => random.uniform()),
  );
  const judged = (point: number[]): Standing & { point: number[] } => ({ ...judge(point), point });
  const starts = [...known, ...anywhere].map(judged).sort(compareStandings);
  const ends = starts.slice(0, CLIMBS).map((best) => {
    for (let step = 0, size = 0.15; step < STEPS; step++) {
      const next = judged(best.point.map((value) => clamp(value + size * random.normal(), 0, 1)));
      const isBetter = compareStandings(next, best) < 0;
      size = clamp(size * (isBetter ? 1.5 : 0.93), SAME_POINT / 5, 0.3);
      if (isBetter) best = next;
    }
    return best;
  });
  return ends.sort(compareStandings)[0].point;
}

/**
 * The next points to try: some for the goal, and one for each direction of the frontier.
 * @param directions weights on the three sides, each side measured by its range over the trials
 */
export function nextPoints(trials: Trial[], directions: number[][], random: Random): number[][] {
  const known = soundOrAll(trials, trials[0].point.length + 2);
  const points = known.map(({ point }) => point);
  const surrogate = fitSurrogate(
    points,
    known.map(({ sides, objective, slacks }) => [...sides, objective, ...slacks]),
  );
  const failed = trials.filter((trial) => !known.includes(trial)).map(({ point }) => point);
  const nearest = (point: number[], others: number[][]): number =>
    Math.min(...others.map((other) => surrogate.distance(point, other)));
  // A point that is nearer to a failure than to a success is taken to fail too.
  const soundness = (point: number[], berth = 1): number =>
    failed.length > 0 && nearest(point, failed) < berth * nearest(point, points) ? -1 : 0;
  const hoped = (point: number[], hope: number): number[] => {
    const { means, errors } = surrogate.predict(point);
    return means.map((value, k) => value + hope * errors[k]);
  };

  const forGoal = HOPES.map((hope) => (point: number[]): Standing => {
    const [objective, ...slacks] = hoped(point, hope).slice(trials[0].sides.length);
    return { objective, slacks: [...slacks, soundness(point)] };
  });
  const ranges = trials[0].sides.map((_, k) => {
    const gains = known.map(({ sides }) => sides[k]);
    return Math.max(...gains) - Math.min(...gains) || 1;
  });
  const forFrontier = directions.map((direction) => (point: number[]): Standing => {
    const gains = hoped(point, 0);
    const objective = sum(direction.map((weight, k) => (weight * gains[k]) / ranges[k]));
    return { objective, slacks: [soundness(point, FRONTIER_BERTH)] };
  });
  return withoutRepeats(
    [...forGoal, ...forFrontier].map((judge) => climb(judge, points, random)),
    trials.map(({ point }) => point),
  );
}

const CORNERS_AND_EDGES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [1, 1, 0],
  [1, 0, 1],
  [1, 1, 1],
];

/** Two directions for a round: each side alone at first, and later random mixes of them. */
export function frontierDirections(round: number, random: Random): number[][] {
  return [2 * round, 2 * round + 1].map(
    (turn) => CORNERS_AND_EDGES[turn] ?? [0, 1, 2].map(() => -Math.log(1 - random.uniform())),
  );
}
