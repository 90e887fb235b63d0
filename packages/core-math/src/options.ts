import { z } from "zod";
import { TwosidedError } from "./errors";

/** How far a long call has got. `total` is absent when it is not known beforehand. */
export interface Progress {
  stage: string;
  done: number;
  total?: number;
}

/** Taken by every `fit…`, `solve…` and `read…` function. */
export interface RunOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** The schema of an option that is a function. */
export function functionOption<F>(): z.ZodType<F, F> {
  return z.custom<F>((value) => typeof value === "function", "expected a function");
}

/** The schema of {@link RunOptions}, to spread into a `z.strictObject`. */
export const runOptions = {
  signal: z
    .custom<AbortSignal>((value) => value instanceof AbortSignal, "expected an AbortSignal")
    .optional(),
  onProgress: functionOption<(progress: Progress) => void>().optional(),
};

/** A plain or a typed array. */
export function isList(value: unknown): value is ArrayLike<number> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** Takes either kind of array as it is, without copying it or checking its items. */
export function listOption<Item = number>(): z.ZodType<ArrayLike<Item>, ArrayLike<Item>> {
  return z.custom<ArrayLike<Item>>(isList, "expected an array");
}

/** The schema of an id: a number or text. */
export const idOption = z.union([z.number(), z.string()]);

/** The chance that an interval covers the truth. */
export const levelOption = z.number().gt(0).lt(1).default(0.95);

/** The schema of `seed`: an integer, 1 by default. */
export const seedOption = z.int().default(1);

export const MOST_THREADS = 256;

/** Left out, it means one thread for each core. */
export const threadsOption = z.int().min(1).max(MOST_THREADS).optional();

function describeIssue(issue: z.core.$ZodIssue): string {
  const path = issue.path.map(String);
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => `unknown option "${[...path, key].join(".")}"`).join("; ");
  }
  const subject = path.length > 0 ? `option "${path.join(".")}"` : "options";
  if (issue.code === "invalid_type" && issue.input === undefined) return `${subject} must be given`;
  const shown = typeof issue.input === "string" ? `"${issue.input}"` : issue.input;
  const isPlain = ["string", "number", "boolean"].includes(typeof issue.input);
  return `${subject}${isPlain ? ` is ${shown}` : ""}: ${issue.message}`;
}

/** Validates the options of the function `caller` and fills in their defaults. */
export function parseOptions<Schema extends z.ZodType>(
  caller: string,
  schema: Schema,
  options: unknown,
): z.output<Schema> {
  const parsed = schema.safeParse(options ?? {}, { reportInput: true });
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.slice(0, 5).map(describeIssue);
  throw new TwosidedError("invalid-option", `${caller}: ${causes.join("; ")}.`);
}
