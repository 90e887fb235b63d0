import { z } from "zod";
import type { Lists } from "../features/lists";

/** The features that vary, with their means and standard deviations. */
export const scalingSchema = z.array(
  z.strictObject({ feature: z.string(), mean: z.number(), spread: z.number().positive() }),
);
export type Scaling = z.output<typeof scalingSchema>;

/** Standardising would make a rare flag enormous, so no feature is stretched more than this. */
const MIN_SPREAD = 0.25;
/** Values far outside the training data are held at this many standard deviations. */
const REACH = 8;

/** @param withinLists leave out what never varies within a list */
export function fitScaling({ features, start }: Lists, withinLists: boolean): Scaling {
  return Object.entries(features).flatMap(([feature, values]) => {
    let count = 0;
    let total = 0;
    let squares = 0;
    let varies = false;
    for (let list = 0; list + 1 < start.length; list++) {
      for (let row = start[list]; row < start[list + 1]; row++) {
        const value = values[row];
        varies ||= !Object.is(value, values[withinLists ? start[list] : 0]);
        if (Number.isNaN(value)) continue;
        count++;
        total += value;
        squares += value * value;
      }
    }
    if (!varies) return [];
    const mean = total / count;
    const spread = Math.sqrt(Math.max(squares / count - mean * mean, MIN_SPREAD ** 2));
    return [{ feature, mean, spread }];
  });
}

/** Writes some rows' standardised features, a row after a row. A missing value becomes the mean. */
export type RowWriter = (from: number, to: number, target: Float32Array, targetRow: number) => void;

export function standardiser({ features }: Lists, scaling: Scaling): RowWriter {
  const columns = scaling.map(({ feature }) => features[feature]);
  const width = scaling.length;
  return (from, to, target, targetRow) => {
    for (let i = 0; i < width; i++) {
      const values = columns[i];
      const { mean, spread } = scaling[i];
      for (let row = from, at = targetRow * width + i; row < to; row++, at += width) {
        const score = (values[row] - mean) / spread;
        target[at] = Math.abs(score) <= REACH ? score : score > 0 ? REACH : score < 0 ? -REACH : 0;
      }
    }
  };
}

/** Every row's standardised features, a row after a row. */
export function standardiseAll(lists: Lists, scaling: Scaling): Float32Array {
  const { start } = lists;
  const inputs = new Float32Array(start[start.length - 1] * scaling.length);
  const write = standardiser(lists, scaling);
  start.subarray(1).forEach((end, list) => write(start[list], end, inputs, start[list]));
  return inputs;
}

/** The most standardised values that are kept: half a gibibyte. */
const MAX_KEPT = 2 ** 27;

/** A writer for rows that are wanted again and again. It does the work once, if that fits. */
export function keepingStandardiser(lists: Lists, scaling: Scaling): RowWriter {
  const width = scaling.length;
  if (lists.start[lists.start.length - 1] * width > MAX_KEPT) return standardiser(lists, scaling);
  const kept = standardiseAll(lists, scaling);
  return (from, to, target, targetRow) =>
    target.set(kept.subarray(from * width, to * width), targetRow * width);
}
