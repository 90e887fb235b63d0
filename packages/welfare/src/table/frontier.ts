import { Random, type Provenance } from "@twosided/core-math";
import { functionOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { parseMarkets, studyMarketSchema, type Alternative, type StudyMarket } from "../market";
import { provenanceOf } from "../provenance";
import { BASELINE } from "./alternatives";
import type { WelfareChecks } from "./checks";
import { PRICINGS, type WelfareRow } from "./rows";
import { solveWelfare, welfareSchema } from "./welfare";

const schema = welfareSchema
  .omit({ pricing: true, intervals: true, linearIntervals: true })
  .extend({
    /** The settings of the policy to try. */
    values: z
      .array(z.number())
      .min(1)
      .max(1000)
      .refine((values) => new Set(values).size === values.length, "expected no repeats"),
    /** What the policy makes of one market at one setting. */
    policy: functionOption<(value: number, market: StudyMarket, index: number) => Alternative>(),
    /** By default "cost-curve" if a market has one, or else "constant-cost". */
    pricing: z.enum(PRICINGS).optional(),
  });

export type FrontierOptions = z.input<typeof schema>;

const OBJECTIVES = ["consumerSurplusChange", "profitChange", "platformRevenueChange"] as const;

export interface FrontierPoint extends WelfareRow {
  value: number;
}

export interface Frontier {
  /** A point is efficient if no other is as good for consumers, sellers and the platform, and better for one. */
  rows: (FrontierPoint & { efficient: boolean })[];
  baseline: WelfareRow;
  /** The best value for each side, with its results on other draws than those that chose it. */
  best: (FrontierPoint & { objective: (typeof OBJECTIVES)[number] })[];
  checks: WelfareChecks;
  provenance: Provenance;
}

function dominates(a: FrontierPoint, b: FrontierPoint): boolean {
  return OBJECTIVES.every((key) => a[key] >= b[key]) && OBJECTIVES.some((key) => a[key] > b[key]);
}

/** Traces a policy with one setting, such as a ranker's weight on price, and finds each side's best. */
export async function solveFrontier(
  markets: readonly StudyMarket[],
  options: FrontierOptions,
): Promise<Frontier> {
  const parsed = parseOptions("solveFrontier", schema, options);
  const given = parseMarkets("solveFrontier", studyMarketSchema, markets);
  const usual = given.some(({ costCurve }) => costCurve) ? "cost-curve" : "constant-cost";
  const { values, policy, pricing = usual, ...shared } = parsed;
  const trace = async (
    tried: number[],
    changes: object,
  ): Promise<{ points: FrontierPoint[]; baseline: WelfareRow; checks: WelfareChecks }> => {
    const varied = given.map((market, index) => ({
      ...market,
      alternatives: Object.fromEntries(
        tried.map((value) => [value, policy(value, markets[index], index)]),
      ),
    }));
    const { rows, checks } = await solveWelfare(varied, {
      ...shared,
      pricing: [pricing],
      ...changes,
    });
    const rowOf = (name: string): WelfareRow =>
      rows.find(({ ranker }) => ranker === name) as WelfareRow;
    const points = tried.map((value) => ({ value, ...rowOf(String(value)) }));
    return { points, baseline: rowOf(BASELINE), checks };
  };
  const { points, baseline, checks } = await trace(values, {});
  const sound = points.filter(({ status }) => status === "ok");
  const candidates = sound.length > 0 ? sound : points;
  const chosen = OBJECTIVES.map((key) =>
    candidates.reduce((best, point) => (point[key] > best[key] ? point : best)),
  );
  const seed = Random.fromSeed(shared.seed, "frontier").integer(2 ** 31);
  const fresh = await trace([...new Set(chosen.map(({ value }) => value))], {
    seed,
    checkBaseline: false,
  });
  return {
    rows: points.map((point) => ({
      ...point,
      efficient: !candidates.some((other) => dominates(other, point)),
    })),
    baseline,
    best: chosen.map(({ value, status, reason }, index) => ({
      objective: OBJECTIVES[index],
      ...(fresh.points.find((point) => point.value === value) as FrontierPoint),
      ...(status === "weak" && { status, reason }),
    })),
    checks,
    provenance: provenanceOf("policy frontier", parsed),
  };
}
