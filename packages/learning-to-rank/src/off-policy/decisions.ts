import { sum, TwosidedError } from "@twosided/core-math";
import { idOption, listOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import type { OffPolicyOptions } from "./options";

const MOST_ROWS = 20_000_000;
const COLUMNS = [
  "visit",
  "product",
  "slot",
  "purchased",
  "revenue",
  "preference",
  "randomShare",
] as const;

const products = listOption()
  .transform((list) => Array.from(list))
  .pipe(z.array(z.int().min(0)));

const feedbackSchema = z.looseObject({
  id: idOption.optional(),
  ranking: products,
  preferred: products,
  purchased: products,
  randomShare: z.number().min(0).max(1),
  available: z.int().min(1),
  candidates: products.optional(),
  removed: products.default([]),
});

/** A decision of `@twosided/multi-purchase-ranking`, with the products that were then `purchased`. */
export type DecisionFeedback = z.input<typeof feedbackSchema>;

const decisionsSchema = z.strictObject({
  /** By product: what a sale earns. */
  revenues: listOption(),
});

export interface DecisionLog {
  /** A row for each product on offer in each visit. `visit` is an index into the feedback. */
  log: Record<(typeof COLUMNS)[number], Float64Array>;
  /** Describes that log to `estimateRankings`. */
  options: OffPolicyOptions;
}

function offerOf({ candidates, available, removed }: z.output<typeof feedbackSchema>): number[] {
  if (candidates) return candidates;
  const gone = new Set(removed);
  return [...Array(available + removed.length).keys()].filter((product) => !gone.has(product));
}

/** Lays out the decisions of a ranking learner or server for `estimateRankings`. An id's repeats count once. */
export function logOfDecisions(
  feedback: readonly DecisionFeedback[],
  options: z.input<typeof decisionsSchema>,
): DecisionLog {
  const { revenues } = parseOptions("logOfDecisions", decisionsSchema, options);
  const ids = new Set<string>();
  const visits = feedback
    .map((one, visit) => ({
      ...parseOptions(`logOfDecisions, feedback ${visit + 1}`, feedbackSchema, one),
      visit,
    }))
    .filter(({ id }) => id === undefined || ids.size < ids.add(String(id)).size);
  const size = sum(visits.map(({ candidates, available }) => candidates?.length ?? available));
  if (size > MOST_ROWS) {
    const problem = `The visits have ${size} products on offer in all, and the limit is ${MOST_ROWS}. Take a random sample of them.`;
    throw new TwosidedError("too-large", problem);
  }

  const log = Object.fromEntries(
    COLUMNS.map((name) => [name, new Float64Array(size)]),
  ) as DecisionLog["log"];
  let next = 0;
  for (const one of visits) {
    const refuse = (product: number, problem: string): TwosidedError =>
      new TwosidedError(
        "invalid-data",
        `Feedback ${one.visit + 1}: product ${product} ${problem}.`,
      );
    const rows = new Map(offerOf(one).map((product) => [product, next++]));
    const rowOf = (product: number): number => {
      if (!rows.has(product)) throw refuse(product, "was not on offer");
      return rows.get(product) as number;
    };
    for (const [product, row] of rows) {
      log.visit[row] = one.visit;
      log.product[row] = product;
      log.slot[row] = NaN;
      log.randomShare[row] = one.randomShare;
    }
    one.ranking.forEach((product, place) => (log.slot[rowOf(product)] = place + 1));
    one.preferred.forEach((product, place, { length }) => {
      log.preference[rowOf(product)] = length - place;
    });
    for (const product of one.purchased) {
      if (!one.ranking.includes(product)) throw refuse(product, "was bought, but not shown");
      if (!Number.isFinite(revenues[product])) throw refuse(product, 'has no value in "revenues"');
      log.purchased[rowOf(product)] = 1;
      log.revenue[rowOf(product)] = revenues[product];
    }
  }
  return {
    log,
    options: {
      query: "visit",
      slot: "slot",
      product: "product",
      rewards: ["purchased", "revenue"],
      logging: { scores: "preference", randomShare: "randomShare" },
      behaviour: "cascade",
    },
  };
}
