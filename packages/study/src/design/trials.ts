import { Random } from "@twosided/core-math";
import type { Pricing, WelfareRow } from "@twosided/welfare";
import { reachDoubts } from "../evaluate/reach";
import { isScenario, solverDoubts } from "../evaluate/rows";
import { settlePolicies } from "../evaluate/settle";
import { solveChanges } from "../evaluate/solve";
import { solverOptions, type Model } from "../markets/markets";
import type { Plan } from "../policies/plan";
import type { Runner } from "../run";
import { verdict } from "../step";
import { effectsOf, standingOf, type ClassOf, type Effects } from "./effects";
import type { Family } from "./family";
import type { Goal } from "./schema";
import { firstPoints, frontierDirections, nextPoints, type Trial } from "./search";
import type { Values } from "./weights";

/** Each policy's scores take memory until its table is solved. */
const POLICIES_AT_ONCE = 12;
/** A market that fails its certificate is tried again on up to this many times its draws. */
const RETRY_DRAWS = 4;

/** What every trial shares. */
export interface Bench {
  /** The markets that choose. */
  model: Model;
  goal: Goal;
  classOf: ClassOf;
  smoothing?: number;
  runner: Runner;
}

export interface Tried extends Omit<Trial, "point"> {
  effects: Effects;
  /** Why it is not sound. */
  reason: string | null;
}

export type FamilyTrial = Tried & Trial & { values: Values };

/** Solves policies on the markets that choose. All meet the same consumers, so their differences are smooth. */
export async function tryPlans(
  { model, goal, classOf, smoothing, runner }: Bench,
  plans: Plan[],
  pricing: Pricing,
): Promise<Tried[]> {
  const named = new Map(plans.map((plan, index) => [`trial ${index}`, plan]));
  const { changes } = settlePolicies(model, named, smoothing);
  const table = await solveChanges(model, changes, [pricing], runner, {
    checkBaseline: false,
    maxDraws: RETRY_DRAWS * solverOptions(model).draws,
  });
  return [...named].map(([ranker, { terms }]) => {
    const scenario = { ranker, pricing };
    const effects = effectsOf(table, scenario, goal, classOf);
    const row = table.rows.find(isScenario(scenario)) as WelfareRow;
    const { reason } = verdict(
      solverDoubts(row),
      reachDoubts(table, scenario, terms.priceCap !== undefined),
    );
    const sides = [row.consumerSurplusChange, row.profitChange, row.platformRevenueChange];
    return { ...standingOf(effects, goal), effects, sides, isSound: reason === null, reason };
  });
}

/**
 * Tries rankers spread over the family, and then, round by round, those that look best from the trials so far.
 * At fixed prices there is no frontier to fill.
 */
export async function searchFamily(
  bench: Bench,
  family: Family,
  pricing: Pricing,
  { rounds, seed, onRound }: { rounds: number; seed: number; onRound(): void },
): Promise<FamilyTrial[]> {
  const random = Random.fromSeed(seed, "design", pricing);
  const trials: FamilyTrial[] = [];
  const tryPoints = async (points: number[][]): Promise<FamilyTrial[]> => {
    const values = points.map(family.valuesAt);
    const plans = await Promise.all(values.map((one) => family.planAt(one, bench.model)));
    const tried = await tryPlans(bench, plans, pricing);
    return tried.map((one, i) => ({ ...one, point: points[i], values: values[i] }));
  };
  for (let round = 0; round <= rounds; round++) {
    const directions = pricing === "fixed" ? [] : frontierDirections(round - 1, random);
    const points =
      round === 0
        ? firstPoints(family.ranges.length, random)
        : nextPoints(trials, directions, random);
    for (let from = 0; from < points.length; from += POLICIES_AT_ONCE) {
      const some = points.slice(from, from + POLICIES_AT_ONCE);
      const name = `${pricing} trials from ${trials.length}`;
      trials.push(...(await bench.runner.step(name, () => tryPoints(some))));
    }
    onRound();
  }
  return trials;
}
