// Slot n goes to the unplaced row with the highest β_n ψ + a fresh Gumbel draw, which has the sequential
// logit's chances.
// Symbols: docs/notation.md#rankings.
import {
  groupRows,
  Random,
  rowsOfGroup,
  toTable,
  TwosidedError,
  type TableInput,
} from "@twosided/core-math";
import { parseOptions, seedOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { scoreColumn } from "../data/columns";

/** The slots of all draws then take 4 GB. */
const MAX_SLOTS = 1e9;

const schema = z.strictObject({
  query: z.string(),
  /** From the top slot down. The last one serves all lower slots. */
  slotCoefficients: z.preprocess(
    (value: ArrayLike<number>) => (ArrayBuffer.isView(value) ? Array.from(value) : value),
    z.array(z.number()).min(1),
  ),
  draws: z.int().min(1).max(1e6).default(1),
  seed: seedOption,
});
export type SampleSlotsOptions = z.input<typeof schema>;

/** Draws orders from the sequential logit. Each draw gives every row its slot, from 1. */
export function sampleSlots(
  data: TableInput,
  scores: ArrayLike<number>,
  options: SampleSlotsOptions,
): Int32Array[] {
  const { query, slotCoefficients, draws, seed } = parseOptions("sampleSlots", schema, options);
  const groups = groupRows(toTable(data), query);
  const score = scoreColumn(scores, groups.rows.length);
  if (draws * score.length > MAX_SLOTS) {
    throw new TwosidedError(
      "too-large",
      `sampleSlots: ${draws} draws of ${score.length} rows are over the limit of ${MAX_SLOTS} slots.`,
    );
  }
  const rankings = Array.from({ length: draws }, () => new Int32Array(score.length));
  const last = slotCoefficients.length - 1;
  groups.ids.forEach((id, group) => {
    const random = Random.fromSeed(seed, "rankings", id);
    const byScore = [...rowsOfGroup(groups, group)].sort((a, b) => score[b] - score[a]);
    for (const slots of rankings) {
      const left = [...byScore];
      let slot = 0;
      for (; slot < last && left.length > 1; slot++) {
        const utilities = left.map((row) => slotCoefficients[slot] * score[row] + random.gumbel());
        const best = utilities.reduce(
          (leader, utility, at) => (utility > utilities[leader] ? at : leader),
          0,
        );
        slots[left.splice(best, 1)[0]] = slot + 1;
      }
      // Under one coefficient, a single draw of utilities orders all the rest.
      const rest = left.map((row) => ({
        row,
        utility: slotCoefficients[last] * score[row] + random.gumbel(),
      }));
      for (const { row } of rest.sort((a, b) => b.utility - a.utility)) slots[row] = ++slot;
    }
  });
  return rankings;
}
