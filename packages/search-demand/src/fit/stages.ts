// A fit climbs on cheap likelihoods first: fewer searches, fewer parameters and coarser rules.
import { dot } from "@twosided/core-math/internal";
import { PRICE, toStructure, type Kind } from "../design/layout";
import type { Integration } from "../likelihood/draws";
import type { Pass } from "../likelihood/kernel";
import type { Freedom } from "./coordinates";
import { turnSpreadsPositive } from "./correlations";
import type { Estimation, Goal, Optimum } from "./estimation";

/** Early stages read about this many searches with a click. */
const EARLY_SEARCHES = 2500;
const TRIAL_SEARCHES = 400;
const NODE_LADDER = [2, 3, 4, 5, 7, 9, 12, 16, 21, 28, 36, 48];
/**
 * A rule is fine enough when more nodes move a search's log-likelihood by less than this, root mean
 * square. Larger logs have narrower standard errors, and so are held to less.
 */
const ruleTolerance = (searches: number): number =>
  Math.max(0.4 / Math.sqrt(searches + 1000), 2.5e-3);
const MAX_PRODUCT_DIMENSIONS = 3;
const DEFAULT_DRAWS = 200;
const ROUGH = 8;
const MIXED = 10;
const WITH_EFFECTS = 12;
const EXACT = 16;

function strideFor({ state }: Estimation, searches: number): number {
  const { clickStart } = state.actions;
  const clicked = clickStart.filter((start, search) => clickStart[search + 1] > start).length;
  return Math.max(1, Math.floor(clicked / searches));
}

/**
 * Adds nodes in each direction until more would change little, on a trial sample.
 * @param slack multiplies the tolerance
 */
async function refineRule(
  estimation: Estimation,
  values: Float64Array,
  least: number[],
  centre: number[],
  slack: number,
): Promise<number[]> {
  const structure = toStructure(estimation.layout, values) as Float64Array;
  const stride = strideFor(estimation, TRIAL_SEARCHES);
  const tolerance = slack * ruleTolerance(estimation.state.conditions.length);
  const tried = new Map<string, Float64Array>();
  async function likelihoods(nodes: number[]): Promise<Float64Array> {
    if (!tried.has(String(nodes))) {
      await estimation.sum(structure, {
        integration: { nodes, centre },
        depth: MIXED,
        stride,
        products: "none",
      });
      tried.set(
        String(nodes),
        estimation.state.values.filter((_, unit) => unit % stride === 0),
      );
    }
    return tried.get(String(nodes)) as Float64Array;
  }
  const nodes = [...least];
  for (let dimension = 0; dimension < nodes.length; dimension++) {
    // The other directions stay coarse: their error is common to both sides of the comparison.
    const along = (count: number): number[] =>
      least.map((n) => Math.min(n, 3)).with(dimension, count);
    for (let rung = NODE_LADDER.indexOf(least[dimension]); rung + 2 < NODE_LADDER.length; rung++) {
      const coarse = await likelihoods(along((nodes[dimension] = NODE_LADDER[rung])));
      const fine = await likelihoods(along(NODE_LADDER[rung + 2]));
      const squares = coarse.reduce((total, x, i) => total + (x - fine[i]) ** 2, 0);
      if (squares < tolerance ** 2 * coarse.length) break;
    }
  }
  return nodes;
}

/** How the chance of being in the log rises with each random coefficient: see `Freedom.selection`. */
function selectionOf({ layout }: Estimation, { values, sums }: Optimum): number[] {
  const structure = toStructure(layout, values) as Float64Array;
  return layout.random.map(
    (cell) =>
      (sums.sampledScore[cell] / sums.sampledScore[layout.size]) *
      structure[cell === PRICE ? cell : layout.lambda],
  );
}

/** The mean of the standard normal tastes among the consumers in the log, by Stein's lemma. */
function centreOf({ layout }: Estimation, values: Float64Array, selection: number[]): number[] {
  const structure = toStructure(layout, values) as Float64Array;
  const { random, factor, lambda } = layout;
  const pulls = selection.map((pull, r) => (random[r] === PRICE ? pull : pull / structure[lambda]));
  return random.map((_, c) => {
    const loadings = random.map((_, r) => structure[factor + r * random.length + c]);
    return Math.round(100 * dot(loadings, pulls)) / 100;
  });
}

/** Maximises the likelihood. A warm start skips the early stages. */
export async function maximise(
  estimation: Estimation,
  start: Float64Array,
  { free, limits }: Pick<Freedom, "free" | "limits">,
  isWarm: boolean,
): Promise<Optimum> {
  const { layout, settings } = estimation;
  const dimensions = layout.random.length;
  const { estimator, simulator: chosen, seed } = settings;
  const { listShock } = estimation.state.design;
  const inequalities = chosen.inequalities ?? (listShock ? "maxima" : "pairs");
  const simulator =
    estimator === "exact" ? undefined : { ...chosen, inequalities, kind: estimator, seed };
  const stated = simulator ? { draws: simulator.draws } : settings.integration;
  const isSymmetric = stated ? "nodes" in stated : dimensions <= MAX_PRODUCT_DIMENSIONS;
  const stride = strideFor(estimation, EARLY_SEARCHES);
  const everyTaste = (count: number): number[] => layout.random.map(() => count);
  let values = start;
  let selection = everyTaste(0);
  let hasTurned = false;
  const centre = (): number[] => centreOf(estimation, values, selection);
  async function climb(
    pass: Omit<Pass, "products">,
    goal: Goal,
    held: Kind[] = [],
  ): Promise<Optimum> {
    const moving = free.filter((i) => !held.includes(layout.parameters[i].kind));
    const integration = { ...pass.integration, centre: pass.simulator ? undefined : centre() };
    const freedom = { free: moving, limits, isSymmetric, selection };
    const optimum = await estimation.climb(
      values,
      freedom,
      { ...pass, integration, products: "units" },
      goal,
    );
    selection = selectionOf(estimation, optimum);
    values = optimum.values.slice();
    hasTurned = turnSpreadsPositive(layout, values);
    return optimum;
  }

  /** A spread near zero can cross it at every step, so the last turn is followed by none. */
  async function withPositiveSpreads(last: Optimum): Promise<Optimum> {
    if (!hasTurned) return last;
    return { ...(await climb(last.pass, { gain: 5e-3, steps: 0 })), converged: last.converged };
  }

  const early = {
    integration: { nodes: everyTaste(1) },
    depth: ROUGH,
    stride,
    simulator: listShock ? undefined : simulator,
  };
  const coarse = {
    ...early,
    integration: isSymmetric ? { nodes: everyTaste(3).fill(5, 0, 1) } : { draws: 25 },
  };
  // Product effects need every search, so they stay as they are while only some are read.
  const holdsEffects = true;
  if (!isWarm) {
    await climb(early, { gain: 2, steps: 30, holdsEffects }, [
      "lambda",
      "priceShifter",
      "sd",
      "correlation",
    ]);
    await climb(early, { gain: 0.1, steps: 30, holdsEffects }, ["sd", "correlation"]);
    if (estimation.products && (simulator || dimensions > 0)) {
      await climb({ ...early, stride: 1 }, { gain: 1, steps: 12 }, ["sd", "correlation"]);
    }
  }
  if (simulator) {
    const pass = { integration: { draws: simulator.draws }, depth: MIXED, stride: 1, simulator };
    const optimum = await climb(pass, { gain: 5e-3 });
    return withPositiveSpreads(hasTurned ? await climb(pass, { gain: 5e-3 }) : optimum);
  }
  if (dimensions === 0 && estimation.products) {
    return climb({ ...early, depth: WITH_EFFECTS, stride: 1 }, { gain: 1e-3 });
  }
  if (dimensions === 0) return climb({ ...early, depth: EXACT, stride: 1 }, { gain: 1e-7 });
  for (let round = 0; round < 2; round++) {
    if (
      (await climb(coarse, { gain: 0.3, steps: isWarm ? 0 : 5, holdsEffects })).converged ||
      isWarm
    )
      break;
  }

  let rule: Integration =
    stated ?? (isSymmetric ? { nodes: everyTaste(2) } : { draws: DEFAULT_DRAWS });
  const isRefined = !stated && isSymmetric;
  const hasMiddleStage = stride > 3 && !isWarm;
  if (hasMiddleStage) {
    // A part of the log needs a coarser rule, and brings the values near enough to choose the last one.
    const part = Math.floor(stride / 2);
    const integration = isRefined
      ? { nodes: await refineRule(estimation, values, everyTaste(2), centre(), 4) }
      : rule;
    await climb({ integration, depth: ROUGH, stride: part }, { gain: 1, steps: 10, holdsEffects });
  }
  let optimum: Optimum | undefined;
  for (let round = 0; round < 5; round++) {
    const before = JSON.stringify(rule);
    // After the middle stage, a rule that is only just too coarse is not worth passing over the log again.
    const slack = hasMiddleStage && round > 0 ? 1.5 : 1;
    if (isRefined && "nodes" in rule)
      rule = { nodes: await refineRule(estimation, values, rule.nodes, centre(), slack) };
    const hasDrifted = optimum?.pass.integration.centre?.some(
      (x, r) => Math.abs(x - centre()[r]) > 0.5,
    );
    const isSettled = !hasTurned && !hasDrifted && before === JSON.stringify(rule);
    if (optimum && isSettled && (optimum.converged || round > 1)) break;

    // The first round is short, since the rule may have to change on the way.
    const steps = round === 0 && isSymmetric ? 6 : undefined;
    optimum = await climb({ integration: rule, depth: MIXED, stride: 1 }, { gain: 5e-3, steps });
  }
  return withPositiveSpreads(optimum as Optimum);
}
