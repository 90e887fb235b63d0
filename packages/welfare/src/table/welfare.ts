import { TwosidedError, type Provenance } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { solverOptions } from "../equilibrium/equilibrium";
import { drawsOption, jobOptions } from "../inputs";
import { parseMarkets, studyMarketSchema, type StudyMarket } from "../market";
import { provenanceOf } from "../provenance";
import { addIntervals, type IntervalSummary } from "./intervals";
import { linearSchema, withLinearIntervals } from "./linear/intervals";
import { intervalsSchema, replicator } from "./replicates";
import { solveReplicates } from "./replicate-jobs";
import { PRICINGS } from "./rows";
import { tabulate, type Tables } from "./tabulate";

export const welfareSchema = z.strictObject({
  /** By default all three, or the first two if no market has a cost curve. */
  pricing: z.array(z.enum(PRICINGS)).min(1).optional(),
  /**
   * "resolved", the default: consumers relearn what a slot signals under each ranker, from all
   * markets' rankings pooled. "fixed": they keep the baseline's beliefs.
   */
  beliefs: z.enum(["resolved", "fixed"]).default("resolved"),
  /** Solves the baseline first, for costs that were not recovered from the given prices; false by default. */
  solveBaseline: z.boolean().default(false),
  /**
   * For an observed price that is not its seller's best. "move", the default, moves it in the
   * baseline too. "hold" holds it under every ranker, if its seller gains by moving it, if profit has
   * another peak between half and twice it, or if it does not return from 20% away. The baseline's
   * checks then pass by construction, so read `checks.held`. A price at which demand rises is always
   * held when costs are recovered.
   */
  unexplained: z.enum(["move", "hold"]).default("move"),
  /** Solves the baseline from prices 20% away, to see that it returns; true by default. */
  checkBaseline: z.boolean().default(true),
  /** Draws for each market's totals, which cost far less than solving; by default 4 × `draws`. */
  outcomeDraws: drawsOption.optional(),
  /**
   * Percentile intervals, from a bootstrap or from draws of the parameters. Each replicate costs a
   * table. Your function runs on the calling thread, and the table is one job for the `executor`. If
   * the markets are a sample, `rows` add the error of choosing them, and those of `groups` are null.
   */
  intervals: intervalsSchema.optional(),
  /**
   * Student's intervals for `rows` and `groups`, from how the solution moves with its inputs. They
   * cost a small part of the table. They are null if over a tenth of the replicates fail, or if only
   * one market has a `weight` over 1.
   */
  linearIntervals: linearSchema.optional(),
  ...solverOptions,
  ...jobOptions,
});

export type WelfareOptions = z.input<typeof welfareSchema>;

export interface WelfareTable extends Tables {
  /** How the rows' intervals were made; null if they were not asked for. */
  intervals: IntervalSummary | null;
  provenance: Provenance;
}

/**
 * The welfare table: every market's baseline and named alternatives, at fixed prices, at new prices
 * with constant marginal cost, and at new prices on the cost curve. All meet the same consumers.
 * Costs that a market leaves out are recovered from its prices.
 */
export async function solveWelfare(
  markets: readonly StudyMarket[],
  options?: WelfareOptions,
): Promise<WelfareTable> {
  const { executor, signal, onProgress, intervals, linearIntervals, ...chosen } = parseOptions(
    "solveWelfare",
    welfareSchema,
    options,
  );
  const { pricing, beliefs, solveBaseline, unexplained, checkBaseline, outcomeDraws, ...settings } =
    chosen;
  if (intervals && linearIntervals) {
    const problem = 'solveWelfare: give "intervals" or "linearIntervals", and not both.';
    throw new TwosidedError("invalid-option", problem);
  }
  const given = parseMarkets("solveWelfare", studyMarketSchema, markets);
  const replicate = intervals && replicator(intervals, settings.seed);
  const hasCurve = given.some(({ costCurve }) => costCurve);
  const pricings = PRICINGS.filter(
    (one) => pricing?.includes(one) ?? (hasCurve || one !== "cost-curve"),
  );
  const study = { executor, signal, settings, outcomeDraws: outcomeDraws ?? 4 * settings.draws };
  const rules = { pricings, beliefs, solveBaseline, unexplained, checkBaseline };
  const solved = await tabulate(study, given, {
    ...rules,
    onRow: (done, total) => onProgress?.({ stage: "welfare", done, total }),
  });

  const recorded = {
    ...chosen,
    intervals: intervals && { level: intervals.level, replicates: intervals.replicates },
    ...(linearIntervals && {
      linearIntervals: { level: linearIntervals.level, replicates: linearIntervals.replicates },
    }),
  };
  const provenance = provenanceOf("welfare table", recorded);
  const table = solved.tables;
  if (linearIntervals)
    return { ...(await withLinearIntervals(solved, linearIntervals, onProgress)), provenance };
  if (!intervals || !replicate) return { ...table, intervals: null, provenance };
  // Replicates keep the table's seed, so that their spread is sampling error and not simulation error.
  const replicates = await solveReplicates(
    study,
    rules,
    intervals.replicates,
    replicate,
    onProgress,
  );
  const method = intervals.bootstrap ? "bootstrap" : "covariance";
  return { ...addIntervals(table, replicates, { level: intervals.level, method }), provenance };
}
