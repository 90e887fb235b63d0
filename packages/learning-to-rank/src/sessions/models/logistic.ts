import { readSaved } from "@twosided/core-math/internal";
import { z } from "zod";
import { fitChoice, linearScores } from "./choice";
import type { Learner, Member } from "./member";
import { fitScaling, scalingSchema, standardiseAll } from "./scaling";

export const logisticOptions = z.strictObject({
  /** The ridge penalty on the coefficients of standardised features. 30 by default. */
  l2: z.number().positive().default(30),
});

const FORMAT = { format: "twosided/session-logistic", formatVersion: 1 };
const stateSchema = z
  .strictObject({ scaling: scalingSchema, coefficients: z.array(z.number()) })
  .refine((state) => state.scaling.length === state.coefficients.length, "the lengths differ");

function member(state: z.output<typeof stateSchema>): Member {
  const coefficients = Float64Array.from(state.coefficients);
  return {
    score: (lists) =>
      linearScores(
        standardiseAll(lists, state.scaling),
        coefficients,
        lists.start[lists.start.length - 1],
      ),
    save: () => ({ ...FORMAT, ...state }),
  };
}

/** Logistic regression, conditional on each list having one clickout. */
export const logistic: Learner<z.output<typeof logisticOptions>> = {
  async fit(examples, { l2, signal }) {
    const scaling = fitScaling(examples, true);
    const coefficients = await fitChoice(standardiseAll(examples, scaling), examples, {
      prior: new Float64Array(scaling.length),
      penalty: l2,
      signal,
    });
    return member({ scaling, coefficients: Array.from(coefficients) });
  },
  load: (saved) => member(readSaved(saved, FORMAT, stateSchema)),
};
