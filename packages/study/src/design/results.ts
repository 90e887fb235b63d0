import type { Provenance } from "@twosided/core-math";
import type { Pricing, Scenario } from "@twosided/welfare";
import type { Words } from "../config/schema";
import type { Policy } from "../policies/schema";
import type { Verdict } from "../step";
import type { Constrained } from "./effects";
import type { DesignedRanker } from "./ranker";
import type { Goal, Outcome, Range } from "./schema";
import type { Values } from "./weights";

/** The names of the two rankers that a design finds, in its rows. */
export const DESIGNED = "designed";
export const NAIVE = "ignoring-repricing";
/** The names of the other points of its frontier. */
export const TODAY = "today";
export const TRIAL = "trial";

export interface Ends {
  lower: number;
  upper: number;
}

/** Changes from today, as fractions of today's. Consumer surplus is a fraction of revenue. */
type Changes = Record<Outcome, number | null>;

/** One ranker at one pricing, on the markets and draws that took no part in the choice. */
export interface DesignRow extends Scenario, Verdict, Changes {
  objective: number | null;
  meetsConstraints: boolean | null;
  /** Under paid rank, the mean extra rate of commission that sellers pay. */
  meanBid: number | null;
  /** 90% intervals; null where there is none. */
  intervals: Record<Outcome, Ends | null>;
  /** The 90% interval of the design's consumer surplus less this ranker's. */
  surplusBehindDesign: Ends | null;
}

/** One constraint, for one ranker after repricing, on the same markets as the rows. */
export interface ConstraintRow extends Omit<Constrained, "stdError"> {
  ranker: string;
  /** At 90%. That of a class holds only the error from the choice of markets and draws. */
  interval: Ends | null;
  holds: boolean;
}

/** One ranker after repricing, on the markets that chose. */
export interface FrontierRow extends Verdict, Changes {
  /** "today", "trial", "designed", "ignoring-repricing", or the name of a compared policy. */
  ranker: string;
  /** Null outside the family. */
  values: Values | null;
  objective: number;
  /** With the margin that `caution` asks for. */
  meetsConstraints: boolean;
  /** Whether no other is as good for consumers, sellers and the platform, and better for one. */
  efficient: boolean;
}

export interface Choice {
  values: Values;
  /** The free numbers that ended at an end of their range. A wider range may do better. */
  atBounds: string[];
  policy: Policy;
}

export interface RankingDesign extends Verdict {
  /** The result in plain sentences. */
  finding: string[];
  goal: Goal;
  /** How sellers reprice. */
  pricing: Pricing;
  ranges: Record<string, Range>;
  /** Null, as are `policy` and `ranker`, if no ranker that was tried meets the constraints. */
  values: Values | null;
  /** The free numbers that ended at an end of their range. */
  atBounds: string[];
  /** For `evaluate`. */
  policy: Policy | null;
  /** To serve. Null also if the policy has no score of its own, or boosts or pins some products. */
  ranker: DesignedRanker | null;
  /**
   * What a designer who held prices fixed would choose, and how much of the objective that loses after
   * repricing. The cost can be negative if that choice then breaks a constraint.
   */
  ignoringRepricing: (Choice & { cost: number | null }) | null;
  /** Each side's change, at today's prices and after repricing. */
  rows: DesignRow[];
  constraints: ConstraintRow[];
  /** Every ranker that was tried, with today's and those under `compare`. */
  frontier: FrontierRow[];
  /**
   * The markets that chose the ranker, and those that measured it. Each part is weighted to stand for
   * the log.
   */
  markets: { chosenOn: string[]; reportedOn: string[] };
  words: Words;
  provenance: Provenance;
}
