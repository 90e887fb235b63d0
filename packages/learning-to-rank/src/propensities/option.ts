import { isList } from "@twosided/core-math/internal";
import { z } from "zod";
import { evidenceOptions } from "./fit";
import { METHODS } from "./methods";

/** A slot that was never filled has NaN, which JSON turns into null. */
const chances = z
  .array(z.union([z.number().min(0), z.nan(), z.null()], "expected a chance"))
  .min(1);

const estimate = z
  .object({
    method: z.enum(METHODS),
    propensities: chances,
    slots: z.array(z.object({ slot: z.int().min(1) })),
    logCovariance: z.array(z.array(z.number())),
  })
  .refine(
    ({ slots, logCovariance }) =>
      [logCovariance, ...logCovariance].every(({ length }) => length === slots.length),
    "expected a result of estimatePropensities",
  );
const evidence = z.strictObject(evidenceOptions);

type Given = string | ArrayLike<number> | z.input<typeof estimate> | z.input<typeof evidence>;
export type Propensities = string | z.output<typeof chances | typeof estimate | typeof evidence>;

/**
 * For slot n + 1, the chance that it is seen, or any multiple of those chances. Or else a column of each
 * row's chance, a result of `estimatePropensities` on another log, or the options with which to estimate
 * them from this one.
 */
export const propensitiesOption = z.custom<Given>().transform((given, context): Propensities => {
  if (typeof given === "string") return given;
  if (typeof given !== "object" || given === null) {
    context.addIssue(
      `expected a list by slot, a column's name, or options such as { product: "id" }`,
    );
    return z.NEVER;
  }
  // A union's error would not say which entry or option is wrong.
  const parsed = isList(given)
    ? chances.safeParse(Array.from(given))
    : ("logCovariance" in given ? estimate : evidence).safeParse(given);
  if (parsed.success) return parsed.data;
  context.issues.push(...(parsed.error.issues as z.core.$ZodRawIssue[]));
  return z.NEVER;
});
