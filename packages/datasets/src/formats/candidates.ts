import { isTwosidedError, TwosidedError, type Table } from "@twosided/core-math";
import type { Request } from "../request";

/** One of the tables in an archive or a workbook. */
export interface Candidate {
  name: string;
  read(request: Request): Promise<Table>;
}

function listed(candidates: Candidate[]): string {
  const names = candidates.slice(0, 12).map(({ name }) => `"${name}"`);
  return names.join(", ") + (candidates.length > 12 ? ", …" : "");
}

/** Reads no further than the header, and gives the error if that lacks a column that is asked for. */
async function lacking(candidate: Candidate, request: Request): Promise<Error | undefined> {
  const choose = (names: string[]): never => {
    request.choose(names);
    throw new Error("The header is enough.");
  };
  const error = await candidate.read({ ...request, choose }).catch((thrown) => thrown);
  return isTwosidedError(error) && error.code === "missing-column" ? error : undefined;
}

/** The candidate that the option names. */
export function named<Each extends Candidate>(all: Each[], option: string, name: string): Each {
  const found = all.find((each) => each.name === name);
  if (found) return found;
  const problem = `There is no ${option} "${name}". The file has: ${listed(all)}.`;
  throw new TwosidedError("invalid-option", problem);
}

/** Reads the only candidate that has the columns that are asked for. */
export async function readOnly(
  candidates: Candidate[],
  option: string,
  request: Request,
): Promise<Table> {
  if (candidates.length === 0) throw new TwosidedError("invalid-data", "The file holds no table.");
  if (candidates.length === 1) return candidates[0].read(request);
  const errors: (Error | undefined)[] = [];
  for (const candidate of candidates) errors.push(await lacking(candidate, request));
  const fitting = candidates.filter((_, i) => !errors[i]);
  if (fitting.length === 1) return fitting[0].read(request);
  if (fitting.length === 0) {
    const problem = `None of ${listed(candidates)} has all the columns. In the first: ${errors[0]?.message}`;
    throw new TwosidedError("missing-column", problem);
  }
  throw new TwosidedError(
    "invalid-data",
    `The file holds several tables: ${listed(fitting)}. Save one by itself, or name it in the reader's option ${option}.`,
  );
}
