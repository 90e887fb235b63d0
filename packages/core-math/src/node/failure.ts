import { isTwosidedError } from "../errors";

/** A message without the login of any Redis URL in it, since it may be logged or pasted. */
export function withoutLogins(text: string): string {
  return text.replace(/(rediss?:\/\/)\S*@/gi, "$1");
}

/** Ends a command that met a `TwosidedError` with its message and exit code 1. Others are thrown on. */
export function reportFailure(error: unknown): void {
  if (!isTwosidedError(error)) throw error;
  console.error(`Error: ${withoutLogins(error.message)}`);
  process.exitCode = 1;
}
