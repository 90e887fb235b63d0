import { z } from "zod";
import { drawsOption } from "../likelihood/draws";

const width = z.number().positive();

export const simulatorSchema = z
  .strictObject({
    /** Simulated consumers for each search; 400 by default. */
    draws: drawsOption.default(400),
    /** The smoothing constant ω, or one for each kind of inequality; 0.2 by default. */
    smoothing: z
      .union([
        width.transform((order) => ({ order, search: order, choice: order })),
        z.strictObject({ order: width, search: width, choice: width }),
      ])
      .prefault(0.2),
    /**
     * `maxima` compares each reservation utility with the best of what it must beat, as Ursu, Seiler
     * and Honka do. `pairs` compares it with each utility in hand and ignores order, as Wei and Jiang
     * do; it is the default for a model with no shock on the list.
     */
    inequalities: z.enum(["maxima", "pairs"]).optional(),
  })
  .prefault({});

/** A simulated likelihood, for replication. */
export interface Simulator extends z.output<typeof simulatorSchema> {
  kind: "smoothed" | "ghk";
  seed: number;
}
