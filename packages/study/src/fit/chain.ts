import { setImmediate } from "node:timers/promises";
import { fitDemand, type FittedDemand } from "../demand/fit";
import type { Model } from "../markets/markets";
import type { Settings } from "../options";
import { platformRanking, trainedCurves } from "../ranking/curves";
import { fitPlatform, type FittedPlatform } from "../ranking/platform";
import { firstCurves } from "../ranking/ranking";
import { trainRankers, type TrainedRankers } from "../ranking/trained";
import { announce } from "../run";
import { attempt, given, mapStep, need, type Step } from "../step";
import { estimateCosts, type Costs } from "../supply/costs";
import { fitCurve, termsOf, type FittedCurve } from "../supply/curve";
import type { Prepared } from "./prepare";

/** What each step estimated. A step is absent where the caller's own model takes its place. */
export interface Chain {
  model: Model;
  demand?: Step<FittedDemand>;
  platform?: Step<FittedPlatform>;
  rankers?: Step<TrainedRankers>;
  costs: Step<Costs>;
  curve?: Step<FittedCurve>;
}

/** A curve is added to the caller's costs, so one that was fitted to them would count twice. */
const CONSTANT_COSTS: Step<FittedCurve> = {
  value: null,
  doubts: [
    'Your own costs are taken as constant. To let them rise with sales, give "costCurve" too.',
  ],
};

async function follow<From, To>(
  step: Step<From>,
  make: (value: From) => Promise<To>,
): Promise<Step<To>> {
  return { value: step.value === null ? null : await make(step.value), doubts: step.doubts };
}

/** A model whose ranking and costs cover more rows than its sample, cut down to those. */
export function overOwnRows(model: Model): Model {
  const rows = model.sample.log.price.length;
  return {
    ...model,
    ranking: mapStep(model.ranking, (value) => ({
      ...value,
      curves: firstCurves(value.curves, rows),
    })),
    costs: mapStep(model.costs, (value) => ({ given: value.given?.slice(0, rows) ?? null })),
  };
}

/** Runs the steps side by side. One that the log cannot identify does not stop the others. */
export async function estimateChain(
  { data: { log, searches }, costed, solved, own }: Prepared,
  settings: Settings,
): Promise<Chain> {
  const { seed, draws, commission, levels, step } = settings;
  const ending = async <Value>(
    stage: string,
    running: Promise<Step<Value>>,
  ): Promise<Step<Value>> => {
    if ((await running).value) announce(settings, stage);
    return running;
  };

  announce(settings, "Fitting search demand and the rankers");
  // Demand keeps this thread busy, so the jobs for other threads go out first.
  const platform = own.ranking
    ? undefined
    : ending(
        "Learned the default ranking",
        attempt(() => fitPlatform(log, searches, settings)),
      );
  const rankers =
    levels.length === 0
      ? undefined
      : ending(
          "Trained the new rankers",
          attempt(() => trainRankers(log, searches, settings)),
        );
  const demand = own.demand
    ? undefined
    : ending(
        "Fitted search demand",
        setImmediate().then(() => fitDemand(log, searches, settings)),
      );
  const ranking = platform?.then((fitted) =>
    follow(fitted, ({ model }) => platformRanking(costed.log, model, settings)),
  );
  const scores = rankers?.then((trained) =>
    follow(trained, ({ models }) => trainedCurves(solved.log, models, settings)),
  );

  const beforeCosts = Promise.all([demand, ranking]).then(
    ([fitted, today]) =>
      ({
        sample: solved,
        seed,
        draws,
        commission,
        demand:
          fitted &&
          mapStep(fitted, ({ fit, perClick }) => ({ model: fit, perClick, isOwn: false })),
        ranking: today,
        costs: given({ given: null }),
        curve: { value: null, doubts: [] },
        rankers: given({}),
        ...own,
      }) as Model,
  );
  const costs = beforeCosts.then((model) =>
    ending(
      "Found marginal costs",
      step("costs", () => attempt(() => estimateCosts(model, costed, settings))),
    ),
  );
  const curve = own.curve
    ? undefined
    : costs.then((found) =>
        own.costs ? CONSTANT_COSTS : attempt(() => fitCurve(costed, need(found), settings)),
      );

  await Promise.all([scores, costs, curve]);
  const model = await beforeCosts;
  const fittedCurve = await curve;
  return {
    model: overOwnRows({
      ...model,
      costs: mapStep(await costs, () => need(model.costs)),
      curve: fittedCurve ? mapStep(fittedCurve, termsOf) : model.curve,
      rankers: (await scores) ?? model.rankers,
    }),
    demand: await demand,
    platform: await platform,
    rankers: await rankers,
    costs: await costs,
    curve: fittedCurve,
  };
}
