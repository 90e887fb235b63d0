import { TwosidedError, type Citable } from "@twosided/core-math";
import { digest } from "@twosided/core-math/node";
import { PRICINGS, type Pricing, type WelfareTable } from "@twosided/welfare";
import type { Fitted } from "../marketplace";
import type { EvaluateChoices } from "../options";
import { readModelFiles } from "../policies/model-files";
import { planPolicies, type Plan } from "../policies/plan";
import { checkPolicies, subjectOf, type Policies } from "../policies/schema";
import { provenanceOf } from "../provenance";
import { describeFinding } from "../report/finding";
import { summariseChecks, type PolicyEvaluation, type MarketplaceResults } from "../results";
import { announce, recorded, withRunner, type Runner } from "../run";
import { attemptValue, mapStep, type Step } from "../step";
import { breakDown, priceChanges, productOutcomes } from "./breakdowns";
import { rangesOverRates, solveAtRates } from "./click-rates";
import { checkIntervals, withIntervals } from "./intervals";
import { linearIntervalsOf, whereMeasured } from "./linear-intervals";
import { estimateModelFree, modelFreeDoubts } from "./model-free";
import { reachDoubts } from "./reach";
import { stepsBehind, studyRows } from "./rows";
import { smoothingDoubts, solveVariations, variations, variedResults } from "./sensitivity";
import { settlePolicies, type Settled } from "./settle";
import { solveChanges } from "./solve";

/** Checks policies against a marketplace. Without any, it takes the config's, whose files it holds. */
export async function planFor(
  { model: { sample }, known, levels, files: held }: Fitted,
  given: Policies | undefined,
): Promise<{ policies: Policies; plans: Map<string, Plan> }> {
  const policies = given ?? sample.log.design.config.policies ?? {};
  const checked = checkPolicies(policies);
  const files = given
    ? await readModelFiles(Object.entries(checked).map(([name, rule]) => [subjectOf(name), rule]))
    : held;
  return { policies, plans: planPolicies(checked, { sample, known, levels }, files) };
}

/** The table and its intervals. If those fail, the table stands without them. */
async function solveWithIntervals(
  fitted: Fitted,
  changes: Settled["changes"],
  pricing: Pricing[],
  { intervals: method, replicates }: EvaluateChoices,
  runner: Runner,
): Promise<{ table: Step<WelfareTable>; intervals?: MarketplaceResults["intervals"] }> {
  const { model, refits } = fitted;
  const options =
    method === "linear" ? { linearIntervals: linearIntervalsOf(fitted, changes, replicates) } : {};
  const bare = await runner.step("welfare", () =>
    attemptValue(() => solveChanges(model, changes, pricing, runner, options)),
  );
  if (method === "none") return { table: bare };
  const solved = bare.value;
  const input = { model, changes, pricing, refits };
  const tried =
    solved && method !== "linear"
      ? await attemptValue(() => withIntervals(solved, input, { method, replicates }, runner))
      : mapStep(bare, (table) => whereMeasured(fitted, table));
  const summary = tried.value?.intervals;
  if (!summary) return { table: bare, intervals: { unidentified: tried.doubts.join(" ") } };
  const isLost = summary.failures.length > 0 && !tried.value?.rows[0].intervals?.revenue;
  return {
    table: tried,
    intervals: isLost ? { unidentified: summary.failures[0].reason } : summary,
  };
}

export async function solvePolicies(
  fitted: Fitted,
  { policies, plans }: Awaited<ReturnType<typeof planFor>>,
  settled: Settled,
  choices: EvaluateChoices & { headline?: string },
  runner: Runner,
): Promise<Omit<MarketplaceResults, "finding" | "provenance"> & { table: WelfareTable | null }> {
  const { model, estimates } = fitted;
  const { changes } = settled;
  const headline = choices.headline ?? null;
  const pricing = PRICINGS.filter((one) => choices.pricing.includes(one));
  const varying = variations(settled, plans, choices.sensitivity ? headline : null);
  announce(runner, "Solving for prices and welfare, and checking the results");
  const [{ table, intervals }, varied] = await Promise.all([
    solveWithIntervals(fitted, changes, pricing, choices, runner),
    runner.step("sensitivity", () => solveVariations(model, varying, pricing, runner)),
  ]);

  const { sensitivity, smoothing } = variedResults(varying, table.value, varied.value);
  const modelFree = estimateModelFree(model, policies, changes, table.value);
  const names = ["baseline", ...plans.keys()];
  const scenarios = pricing.flatMap((one) => names.map((ranker) => ({ ranker, pricing: one })));
  const welfare = studyRows(scenarios, table, ({ ranker, pricing: one }) => {
    const isSmoothed =
      one !== "fixed" &&
      settled.policies.some((policy) => policy.ranker === ranker && policy.smoothing);
    const plan = plans.get(ranker);
    return [
      ...stepsBehind(model, plan?.level !== undefined, one),
      reachDoubts(table.value, { ranker, pricing: one }, plan?.terms.priceCap !== undefined),
      modelFreeDoubts(modelFree, ranker, estimates.data.words),
      ...(isSmoothed ? [smoothingDoubts(smoothing, ranker), { ...varied, value: true }] : []),
    ];
  });
  const { assumed: clickRate, trials = [] } = estimates.clickRates ?? {};
  const atRates = table.value ? await solveAtRates(fitted, changes, pricing, choices, runner) : [];
  const parts = breakDown(model.sample, table.value, welfare);
  return {
    ...estimates,
    headline,
    policies: settled.policies,
    welfare,
    ...(intervals && { intervals }),
    sensitivity,
    modelFree,
    ...(clickRate && {
      byClickRate: rangesOverRates({ clickRate, rows: welfare }, atRates, trials),
    }),
    priceChanges: priceChanges(welfare, parts),
    products: productOutcomes(parts.prices, headline),
    ...parts,
    checks: summariseChecks(model, table.value, smoothing),
    table: table.value,
  };
}

export async function evaluatePolicies(
  fitted: Fitted,
  given: Policies | undefined,
  options: EvaluateChoices,
): Promise<PolicyEvaluation> {
  const { model, refits } = fitted;
  const { policies, plans } = await planFor(fitted, given);
  const { headline = [...plans.keys()][0] } = options;
  if (headline !== undefined && !plans.has(headline))
    throw new TwosidedError(
      "invalid-option",
      `Option "headline": there is no policy "${headline}".`,
    );
  checkIntervals(options, refits, model);
  const settled: Settled = model.ranking.value
    ? settlePolicies(model, plans, options.smoothing)
    : { changes: new Map(), policies: [] };

  const choices = { ...options, headline };
  const plain = { ...recorded({ ...choices, policies }), seed: model.seed };
  const input = (): unknown => (model.demand.value?.isOwn ? null : digest([plain, model, settled]));
  return withRunner(options, { caller: "evaluate", choices: plain }, input, async (runner) => {
    const { table, ...found } = await solvePolicies(
      fitted,
      { policies, plans },
      settled,
      choices,
      runner,
    );
    const provenance = provenanceOf(
      "policy evaluation",
      { ...plain, fit: fitted.provenance.options },
      [fitted, table, found.modelFree?.provenance && (found.modelFree as Citable)],
    );
    return { rows: found.welfare, finding: describeFinding(found), ...found, provenance };
  });
}
