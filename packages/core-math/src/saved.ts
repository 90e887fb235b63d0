import type { z } from "zod";
import { TwosidedError } from "./errors";

/** The header of everything that saves to JSON. */
export interface SavedFormat {
  format: string;
  formatVersion: number;
}

type Fields = Record<string, unknown>;

/** For each earlier format version, what turns its fields into those of the next. */
export type Migrations = Record<number, (fields: Fields) => Fields>;

/**
 * Checks a saved model or policy, given as JSON text or already parsed, and returns its fields.
 * An earlier version is migrated, one version at a time.
 * @param schema describes today's fields beside the header
 */
export function readSaved<Schema extends z.ZodType>(
  saved: unknown,
  expected: SavedFormat & { migrations?: Migrations },
  schema: Schema,
): z.output<Schema> {
  const refuse = (cause: string): TwosidedError =>
    new TwosidedError("invalid-data", `This is not a saved "${expected.format}": ${cause}.`);
  let value = saved;
  try {
    if (typeof saved === "string") value = JSON.parse(saved);
  } catch (error) {
    throw refuse((error as Error).message);
  }
  const { format, formatVersion = NaN, ...savedFields } = (value ?? {}) as Partial<SavedFormat>;
  if (format !== expected.format) throw refuse(`its format is ${JSON.stringify(format)}`);
  if (!Number.isInteger(formatVersion) || formatVersion < 1)
    throw refuse(`its format version is ${JSON.stringify(formatVersion)}`);
  if (formatVersion > expected.formatVersion) {
    throw new TwosidedError(
      "unsupported",
      `This "${format}" has format version ${formatVersion}, and this release reads up to version ${expected.formatVersion}. Upgrade the package.`,
    );
  }
  let fields: Fields = savedFields;
  for (let version = formatVersion; version < expected.formatVersion; version++) {
    const migrate = expected.migrations?.[version];
    if (!migrate) throw new Error(`"${format}" lacks a migration from version ${version}.`);
    try {
      fields = migrate(fields);
    } catch (error) {
      throw refuse(`it is no valid version ${version}: ${(error as Error).message}`);
    }
  }
  const parsed = schema.safeParse(fields);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw refuse(`"${issue.path.join(".")}": ${issue.message}`);
}
