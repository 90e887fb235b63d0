import { isTwosidedError, TwosidedError } from "@twosided/core-math";

/** `weak` is computed, but not supported by the data. `unidentified` has no numbers. */
export type Status = "ok" | "weak" | "unidentified";

export interface Verdict {
  status: Status;
  /** Why the status is not `ok`. */
  reason: string | null;
}

/** What a step found, with the reasons to doubt it; or nothing, with the reason for that. */
export interface Step<Value> {
  value: Value | null;
  doubts: string[];
}

export function unidentified(reason: string): TwosidedError {
  return new TwosidedError("not-identified", reason);
}

/** A step with nothing in doubt. */
export function given<Value>(value: Value): Step<Value> {
  return { value, doubts: [] };
}

/** The same step, with something made from its value. */
export function mapStep<From, To>(
  { value, doubts }: Step<From>,
  make: (value: From) => To,
): Step<To> {
  return { value: value === null ? null : make(value), doubts };
}

/** Runs a step. If the data cannot identify it, that is its result, and the study goes on. */
export async function attempt<Value>(run: () => Promise<Step<Value>>): Promise<Step<Value>> {
  try {
    return await run();
  } catch (error) {
    if (!isTwosidedError(error) || !["not-identified", "not-converged"].includes(error.code))
      throw error;
    return { value: null, doubts: [error.message] };
  }
}

/** Likewise, for a step that raises no doubts of its own. */
export function attemptValue<Value>(run: () => Promise<Value>): Promise<Step<Value>> {
  return attempt(async () => given(await run()));
}

/** The value of a step that another one needs. */
export function need<Value>(step: Step<Value>): Value {
  if (step.value === null) throw unidentified(step.doubts.join(" "));
  return step.value;
}

/** A result is only as good as the worst of the steps that it rests on. */
export function verdict(...steps: Step<unknown>[]): Verdict {
  const failed = steps.filter(({ value }) => value === null);
  const doubts = new Set((failed.length > 0 ? failed : steps).flatMap((step) => step.doubts));
  if (doubts.size === 0) return { status: "ok", reason: null };
  return { status: failed.length > 0 ? "unidentified" : "weak", reason: [...doubts].join(" ") };
}

/** The doubts whose conditions hold. */
export function doubtsFrom(...candidates: (string | false | null | undefined)[]): string[] {
  return candidates.filter((doubt): doubt is string => Boolean(doubt));
}
