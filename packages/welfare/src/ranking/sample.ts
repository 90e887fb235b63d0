import type { Lists, Ranker } from "@twosided/core-math";
import { idOption, listOption, parseOptions, seedOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { expandNumbers, requireLists, requireRoomFor } from "../inputs";
import { RankedLists } from "./ranked-lists";

const schema = z.strictObject({
  prices: listOption(),
  /** Rankings of each list. */
  draws: z.int().min(1).default(1),
  seed: seedOption,
  /** Labels the random stream, so that markets do not share their draws. */
  stream: idOption.default(0),
});

export type SampleOptions = z.input<typeof schema>;

/**
 * Draws rankings from any ranker. In each list's array, `[draw * length + slot]` is a row, counted
 * from the list's start. They are independent of the draws that the solvers make from the same seed.
 */
export function sampleRankings(lists: Lists, ranker: Ranker, options: SampleOptions): Int32Array[] {
  requireLists("sampleRankings", lists);
  const { prices, draws, seed, stream } = parseOptions("sampleRankings", schema, options);
  requireRoomFor("sampleRankings", draws, lists);
  const names = { id: stream, products: Array.from({ length: lists.productCount }, (_, j) => j) };
  const ranked = new RankedLists(names, lists, ranker, {
    draws: new Int32Array(lists.start.length - 1).fill(draws),
    seed,
    stream: `sample/${stream}`,
  });
  ranked.rank(expandNumbers(`sampleRankings: "prices"`, prices, lists.productCount));
  return Array.from({ length: lists.start.length - 1 }, (_, list) => ranked.rankings(list));
}
