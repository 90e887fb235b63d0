// What varies in a linear interval; @twosided/welfare adds up the variances. A replicate draws demand
// from its covariance, adds one error se·N(0, 1) to every ∂ψ/∂log p of today's ranking, and takes
// (γ₁, γ₂) from one of the curves that were fitted to half of the products.
// Symbols: docs/notation.md#prices-and-welfare.
import type { Id, Random } from "@twosided/core-math";
import type { SearchDemand } from "@twosided/search-demand";
import type { LinearIntervalOptions, Scenario, WelfareTable } from "@twosided/welfare";
import type { Fitted } from "../marketplace";
import { marketsOf, type Change, type Model } from "../markets/markets";
import { tiltedSample } from "../markets/sample";
import { mapStep } from "../step";

/** One draw of the estimates from their sampling distribution. The caller's own models have no error. */
function drawnModel({ model, platform, curveDraws }: Fitted, random: Random): Model {
  const slopeError = (platform?.priceSlope?.stdError ?? 0) * random.normal();
  const curve = curveDraws.length > 0 ? curveDraws[random.integer(curveDraws.length)] : undefined;
  return {
    ...model,
    demand: mapStep(model.demand, (demand) =>
      demand.isOwn
        ? demand
        : { ...demand, model: (demand.model as SearchDemand).draw(random, { twoLambdas: true }) },
    ),
    ranking: mapStep(model.ranking, (ranking) => {
      const slopes = ranking.curves.slopes.map((slope) => slope + slopeError);
      return { ...ranking, curves: { ...ranking.curves, slopes } };
    }),
    curve: mapStep(model.curve, (terms) => curve ?? terms),
  };
}

/** How the welfare package is to rebuild some of a marketplace's markets, as its linear intervals need them. */
export function linearIntervalsOf(
  fitted: Fitted,
  changes: Map<string, Change>,
  replicates?: number,
): LinearIntervalOptions {
  const { model } = fitted;
  const isEstimated = !model.demand.value?.isOwn || fitted.platform || fitted.curveDraws.length > 0;
  const redraw = (ids: Id[], random: Random): ReturnType<typeof marketsOf> =>
    marketsOf(drawnModel(fitted, random), changes, ids);
  return {
    replicates,
    redraw: isEstimated ? redraw : undefined,
    reweigh: (ids, random, tilt) =>
      marketsOf({ ...model, sample: tiltedSample(model.sample, ids, random, tilt) }, changes, ids),
  };
}

/** An interval without the error of an estimated curve would be too narrow, so the rows on such a curve lose theirs. */
export function whereMeasured(
  { estimates, curveDraws }: Fitted,
  table: WelfareTable,
): WelfareTable {
  if (!estimates.costCurve.classes || curveDraws.length > 0) return table;
  const kept = <Row extends Scenario>(rows: Row[]): Row[] =>
    rows.map((row) =>
      row.pricing === "cost-curve"
        ? { ...row, intervals: undefined, surplusOverFirst: undefined }
        : row,
    );
  return { ...table, rows: kept(table.rows), groups: kept(table.groups) };
}
