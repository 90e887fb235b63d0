import { digest } from "@twosided/core-math/node";
import type { Pricing } from "@twosided/welfare";
import { configError } from "../config/formula";
import { planFor } from "../evaluate/evaluate";
import { isScenario, repricing, stepsBehind } from "../evaluate/rows";
import { settlePolicies } from "../evaluate/settle";
import type { Fitted } from "../marketplace";
import type { Plan } from "../policies/plan";
import type { Policies } from "../policies/schema";
import { provenanceOf } from "../provenance";
import { recorded, withRunner } from "../run";
import { doubtsFrom, need, verdict, type Verdict } from "../step";
import { classesOf } from "./effects";
import { familyOf, NAME, type Family } from "./family";
import { describeDesign, describeFailed } from "./finding";
import { changesOf, measureHeldOut } from "./held-out";
import {
  DESIGNED,
  NAIVE,
  TODAY,
  TRIAL,
  type Choice,
  type FrontierRow,
  type RankingDesign,
} from "./results";
import { OUTCOMES, type DesignChoices } from "./schema";
import { bestTrial, isEfficient, shortfall } from "./search";
import { splitMarkets } from "./split";
import { searchFamily, tryPlans, type Bench, type FamilyTrial, type Tried } from "./trials";
import type { Values } from "./weights";

/** The trained rankers, each with the noise that the config's policy of that name gives it. */
function trainedRankers({ model, levels }: Fitted): Policies {
  const stated = model.sample.log.design.config.policies ?? {};
  const policies = levels.map((level) => {
    const { level: same, noise } = stated[level] ?? {};
    return [level, { level, noise: same === level ? noise : undefined }];
  });
  return model.rankers.value ? Object.fromEntries(policies) : {};
}

async function comparedPlans(fitted: Fitted, policies: Policies): Promise<Map<string, Plan>> {
  const { plans } = await planFor(fitted, policies);
  const taken = [DESIGNED, NAIVE, TODAY, TRIAL].find((name) => plans.has(name));
  if (taken) throw configError(`Option "compare": no policy may be named "${taken}".`);
  if ([...plans.values()].some(({ level }) => level)) need(fitted.model.rankers);
  return plans;
}

async function choiceAmong(
  trials: FamilyTrial[],
  family: Family,
): Promise<(Choice & Pick<RankingDesign, "ranker"> & { trial: FamilyTrial }) | null> {
  const trial = bestTrial(trials);
  if (shortfall(trial) > 0) return null;
  const { values } = trial;
  const atBounds = family.ranges.flatMap(([name, ends]) =>
    ends.includes(values[name]) ? name : [],
  );
  return { trial, values, atBounds, ...(await family.writeOut(values)) };
}

type Point = [ranker: string, Tried & { values?: Values }];

function frontierOf(points: Point[], { goal }: Bench, restsOn: Verdict): FrontierRow[] {
  const today = { sides: [0, 0, 0], isSound: true };
  const all = [today, ...points.map(([, tried]) => tried)];
  const unchanged = Object.fromEntries(OUTCOMES.map((name) => [name, 0]));
  const first = {
    ranker: TODAY,
    ...restsOn,
    values: null,
    ...unchanged,
    objective: 0,
    meetsConstraints: Object.values(goal.atLeast).every((least = 0) => least <= 0),
    efficient: isEfficient(today, all),
  } as FrontierRow;
  const others = points.map(([ranker, tried]) => ({
    ranker,
    ...verdict({ value: true, doubts: doubtsFrom(restsOn.reason, tried.reason) }),
    values: tried.values ?? null,
    ...changesOf(tried.effects.outcomes),
    objective: tried.objective,
    meetsConstraints: shortfall(tried) === 0,
    efficient: isEfficient(tried, all),
  }));
  return [first, ...others];
}

/** The design's own row, and whatever else speaks against shipping it. */
function verdictOn(
  { rows, constraints, pricing }: Pick<RankingDesign, "rows" | "constraints" | "pricing">,
  trial: Tried | undefined,
): Verdict {
  const row = rows.find(isScenario({ ranker: DESIGNED, pricing }));
  if (!row || !trial)
    return {
      status: "unidentified",
      reason: "No ranker that was tried meets the constraints with a certified equilibrium.",
    };
  const failed = constraints.filter(({ ranker, holds }) => ranker === DESIGNED && !holds);
  return verdict({
    value: row.status === "unidentified" ? null : true,
    doubts: doubtsFrom(row.reason, trial.reason, describeFailed(failed)),
  });
}

export async function designRanking(
  fitted: Fitted,
  choices: DesignChoices,
): Promise<RankingDesign> {
  const { model } = fitted;
  const { maximise, atLeast, rounds, seed, smoothing, onProgress } = choices;
  const pricing: Pricing = choices.pricing ?? repricing(fitted);
  const steps = stepsBehind(model, false, pricing);
  steps.forEach(need);
  const family = familyOf(fitted, choices);
  const classOf = classesOf(model.sample, choices.classes);
  const { compare = trainedRankers(fitted) } = choices;
  const compared = await comparedPlans(fitted, compare);
  const split = splitMarkets(model, choices.searchMarkets, seed);
  // Where the same markets choose and report, they are no sample, and there is no error to allow for.
  const goal = { maximise, atLeast, caution: split.areApart ? choices.caution : 0 };

  const plain = recorded({ ...choices, pricing });
  const centre = await family.planAt(family.valuesAt(family.ranges.map(() => 0.5)), split.choosing);
  // Some mistakes show only here, and should not be blamed on a trial.
  settlePolicies(model, new Map([[NAME, centre]]), smoothing);
  const input = (): unknown => {
    if (model.demand.value?.isOwn) return null;
    // A model's file may have changed since an earlier run, and its scores show that.
    const scores = [centre, ...compared.values()].map(({ tracer }) => tracer?.(1).curves.score);
    return digest([plain, model, scores]);
  };
  return withRunner(choices, { caller: "design", choices: plain }, input, async (runner) => {
    const bench = { model: split.choosing, goal, classOf, smoothing, runner };
    const progress = { stage: "Trying rankers", done: 0, total: rounds + 1 };
    onProgress?.({ ...progress });
    const onRound = (): void => onProgress?.({ ...progress, done: ++progress.done });
    const [trials, fixedTrials] = await Promise.all([
      searchFamily(bench, family, pricing, { rounds, seed, onRound }),
      searchFamily(bench, family, "fixed", { rounds, seed, onRound: () => {} }),
    ]);
    const naive = await choiceAmong(fixedTrials, family);
    const others = new Map(compared);
    if (naive) others.set(NAIVE, await family.planAt(naive.values, split.choosing));
    const marked = await runner.step("others", () =>
      tryPlans(bench, [...others.values()], pricing),
    );
    // What is best at fixed prices belongs to the family too, and may be best after repricing.
    const repriced = naive ? [{ ...naive.trial, ...marked[compared.size] }] : [];
    const best = await choiceAmong([...trials, ...repriced], family);

    const policies = {
      ...(best && { [DESIGNED]: best.policy }),
      ...(naive && { [NAIVE]: naive.policy }),
      ...compare,
    };
    const heldOut = await measureHeldOut(fitted, split, policies, bench, { ...choices, pricing });
    const objectiveOf = (ranker: string): number =>
      heldOut.rows.find(isScenario({ ranker, pricing }))?.objective ?? NaN;
    const cost = objectiveOf(DESIGNED) - objectiveOf(NAIVE);
    const points = [
      ...(best ? [[DESIGNED, best.trial] as Point] : []),
      ...[...others.keys()].map((name, i): Point => [
        name,
        name === NAIVE ? repriced[0] : marked[i],
      ]),
      ...trials.filter((trial) => trial !== best?.trial).map((trial): Point => [TRIAL, trial]),
    ];
    const found = {
      ...verdictOn({ ...heldOut, pricing }, best?.trial),
      goal,
      pricing,
      ranges: Object.fromEntries(family.ranges),
      values: best?.values ?? null,
      atBounds: best?.atBounds ?? [],
      policy: best?.policy ?? null,
      ranker: best?.ranker ?? null,
      ignoringRepricing: naive && {
        values: naive.values,
        atBounds: naive.atBounds,
        policy: naive.policy,
        cost: Number.isNaN(cost) ? null : cost,
      },
      ...heldOut,
      frontier: frontierOf(points, bench, verdict(...steps)),
      markets: {
        chosenOn: [...split.choosing.sample.markets.keys()],
        reportedOn: [...split.reporting.sample.markets.keys()],
      },
      words: model.sample.log.design.config.words,
      provenance: provenanceOf("ranking design", { ...plain, fit: fitted.provenance.options }, [
        fitted,
      ]),
    };
    return { finding: describeDesign(found), ...found };
  });
}
