import type { Id } from "@twosided/core-math";
import { layOut } from "../design/layout";
import type { EffectErrors } from "../fit/result";
import type { Parts } from "./parts";

/** One product's effects on utility, prior mean included. The errors take the coefficients as known. */
export interface ProductEffect {
  product: Id;
  seen: number;
  seenError: number;
  revealed: number;
  revealedError: number;
}

export function listEffects({ design, structure }: Parts, errors?: EffectErrors): ProductEffect[] {
  if (!design.products || !errors) return [];
  const { ids, effects } = design.products;
  const lambda = structure[layOut(design).lambda];
  return ids.map((product, j) => ({
    product,
    seen: lambda * effects[2 * j],
    seenError: lambda * Math.sqrt(errors.posterior[3 * j]),
    revealed: effects[2 * j + 1],
    revealedError: Math.sqrt(errors.posterior[3 * j + 2]),
  }));
}
