import {
  TwosidedError,
  type Interval,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import { levelOption, parseOptions } from "@twosided/core-math/internal";
import type { z } from "zod";
import { provenanceOf } from "../../provenance";
import { layoutSchema } from "../log/layout";
import { clusteredMean } from "./intervals";
import { keyOf, readTruth, type ClickoutId } from "./truth";

export interface Recommendation extends ClickoutId {
  /** The ids in the clickout's list, best first. */
  items: string[];
}

/** The format has no way to quote these, and a spreadsheet would run the others as formulas. */
const UNSAFE = /[\s,"]|^[=+@]|^-(?!\d+$)/;

/** The challenge's submission file, as CSV text. */
export function formatSubmission(recommendations: Recommendation[]): string {
  const lines = recommendations.map(({ user, session, time, step, items }) => {
    const unsafe = [user ?? "", session, ...items].find((id) => UNSAFE.test(id));
    if (unsafe === undefined) return `${[user, session, time, step, items.join(" ")].join(",")}\n`;
    throw new TwosidedError(
      "invalid-data",
      `A submission cannot hold the id "${unsafe}": ids may have no space, comma or quote, nor start like a formula.`,
    );
  });
  return `user_id,session_id,timestamp,step,item_recommendations\n${lines.join("")}`;
}

const schema = layoutSchema.extend({ level: levelOption });
export type ScoringOptions = z.input<typeof schema>;

export interface RecommendationScore {
  mrr: Interval;
  /** A third of the share of clickouts whose item is among the first three. */
  precisionAt3: Interval;
  /** How many clickouts the truth holds. */
  clickouts: number;
  /** Those without a recommendation. They score 0; the organisers' scorer leaves them out. */
  missing: number;
  /** Recommendations that the truth has no answer for. They are not scored. */
  unanswered: number;
  provenance: Provenance;
}

/** Scores recommendations against the true clickouts, matched by user, session, time and step. */
export function scoreRecommendations(
  recommendations: Recommendation[],
  truth: TableInput,
  options?: ScoringOptions,
): RecommendationScore {
  const { level, ...layout } = parseOptions("scoreRecommendations", schema, options);
  const answers = [...readTruth(truth, layout)];
  const given = new Map(recommendations.map((entry) => [keyOf(entry), entry.items]));
  const ranks = answers.map(([key, { item }]) => {
    const items = given.get(key) ?? [];
    const index = items.indexOf(item);
    // As in the challenge, naming the item twice earns nothing.
    return index >= 0 && index === items.lastIndexOf(item) ? index + 1 : Infinity;
  });
  const missing = answers.filter(([key]) => !given.has(key)).length;
  if (missing === answers.length) {
    throw new TwosidedError(
      "invalid-data",
      "No recommendation has the user, session, time and step of a clickout in the truth.",
    );
  }
  const sample = { users: answers.map(([, { user, session }]) => user ?? session), level };
  return {
    mrr: clusteredMean(
      ranks.map((rank) => 1 / rank),
      sample,
    ),
    precisionAt3: clusteredMean(
      ranks.map((rank) => +(rank <= 3) / 3),
      sample,
    ),
    clickouts: answers.length,
    missing,
    unanswered: recommendations.length - (answers.length - missing),
    provenance: provenanceOf("session metrics", { level, ...layout }),
  };
}
