import { TwosidedError } from "./errors";

/** Checks a count that is given as a plain argument. `subject` names it, with its function. */
export function requireCount(subject: string, count: number, least: number, most: number): void {
  if (Number.isInteger(count) && count >= least && count <= most) return;
  throw new TwosidedError(
    count > most ? "too-large" : "invalid-option",
    `${subject} is ${count}, and must be a whole number from ${least} to ${most}.`,
  );
}
