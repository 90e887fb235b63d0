/**
 * The cause of a {@link TwosidedError}.
 *
 * - `invalid-option`: an option is unknown, absent or out of range.
 * - `invalid-data`, `missing-column`: a value, a row or a column breaks the rules.
 * - `unreadable-file`: a file cannot be opened or parsed.
 * - `too-large`: the input is past a stated limit.
 * - `unsupported`: the model or file is valid, but this call cannot handle it.
 * - `not-identified`: the data do not pin an answer down.
 * - `not-converged`: the search did not reach the answer.
 * - `worker-failed`: a worker died, could not start, or threw some other kind of error.
 */
export type ErrorCode =
  | "invalid-option"
  | "invalid-data"
  | "missing-column"
  | "unreadable-file"
  | "too-large"
  | "unsupported"
  | "not-identified"
  | "not-converged"
  | "worker-failed";

/** A failure that the caller can act on. `code` is stable; the message names the cause. */
export class TwosidedError extends Error {
  override readonly name = "TwosidedError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Unlike `instanceof`, this holds across threads and between the ESM and CJS builds. */
export function isTwosidedError(error: unknown): error is TwosidedError {
  return (error as Error | null | undefined)?.name === "TwosidedError";
}
