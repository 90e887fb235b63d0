import { isList } from "@twosided/core-math/internal";
import { invalidData, show, type RankingChecker } from "./checks";

/** What one consumer did. */
export interface Feedback {
  /**
   * Feedback with an id counts once, however often it comes. A decision has one; a whole number or
   * a text of up to 200 characters will do. At least the latest million are remembered, and up to
   * 30 times as many if they differ only in a closing count, as a server's do.
   */
  id?: string | number;
  /** The products that she was shown, top first. */
  ranking: ArrayLike<number>;
  /** How many of them she viewed. Everyone views the first. */
  viewed: number;
  /** The indices of the products that she bought, in any order. */
  purchased: ArrayLike<number>;
  /** For a contextual learner. It may be left out if `ranking` is the very array that `rank` gave. */
  context?: ArrayLike<number>;
}

/** Feedback that has passed its checks. */
export interface Visit {
  ranking: ArrayLike<number>;
  viewed: number;
  /** By slot, 1 for a purchase. */
  bought: Uint8Array;
  context: ArrayLike<number>;
}

/** How the last slot counts, where a consumer had no choice but to stop. */
export type EndOfList = "ignored" | "continues" | "leaves";

const LONGEST_ID = 200;

function isId(id: unknown): boolean {
  return typeof id === "string"
    ? id.length > 0 && id.length <= LONGEST_ID
    : Number.isSafeInteger(id);
}

/** Fills `visit`, but for its context, from feedback that the model allows; throws on any other. */
export function readFeedback(
  feedback: Feedback,
  checker: RankingChecker,
  productCount: number,
  visit: Visit,
): void {
  if (typeof feedback !== "object" || feedback === null) {
    throw invalidData(`Feedback is ${show(feedback)}, not { ranking, viewed, purchased }.`);
  }
  const { id, ranking, viewed, purchased } = feedback;
  if (id !== undefined && !isId(id)) {
    const shown = show(id).slice(0, 40);
    throw invalidData(
      `id is ${shown}, not a whole number below 2⁵³ or a text of 1 to ${LONGEST_ID} characters.`,
    );
  }
  checker.check(ranking, productCount);
  const fewest = Math.min(1, ranking.length);
  if (!Number.isInteger(viewed) || viewed < fewest || viewed > ranking.length) {
    throw invalidData(
      `viewed is ${show(viewed)}, not a count from ${fewest} to ${ranking.length}.`,
    );
  }
  if (!isList(purchased)) throw invalidData("purchased must be an array of product indices.");
  const { bought } = visit;
  for (let slot = 0; slot < viewed; slot++) bought[slot] = 0;
  // The search goes on from the last purchase, so purchases in list order take one pass.
  for (let i = 0, slot = 0; i < purchased.length; i++) {
    let tried = 0;
    for (; tried < viewed && ranking[slot] !== purchased[i]; tried++) {
      if (++slot === viewed) slot = 0;
    }
    if (tried === viewed) {
      throw invalidData(
        `purchased has ${show(purchased[i])}, which is not among the ${viewed} products viewed.`,
      );
    }
    if (bought[slot]) throw invalidData(`purchased has product ${purchased[i]} twice.`);
    bought[slot] = 1;
  }
  visit.ranking = ranking;
  visit.viewed = viewed;
}

export function emptyVisit(capacity: number): Visit {
  return { ranking: [], viewed: 0, bought: new Uint8Array(capacity), context: [] };
}
