import { isMissing, type Id } from "@twosided/core-math";
import { toId } from "@twosided/core-math/internal";

/** Labels are the same if they are spelled the same: 3 is "3", and "1.1" is not "1.10". */
export function spellingOf(label: unknown): string {
  return String(toId(label));
}

/**
 * Returns the function that gives each label one form, which is the first that it met, or that of `known`.
 * A missing label stays missing, for its check to name.
 */
export function labeller(known: ArrayLike<Id> = []): (label: unknown) => Id {
  const forms = new Map(Array.from(known, (label) => [spellingOf(label), label]));
  return (label) => {
    if (isMissing(label)) return label as Id;
    const spelling = spellingOf(label);
    if (!forms.has(spelling)) forms.set(spelling, toId(label));
    return forms.get(spelling) as Id;
  };
}
