// Reads a visitor's click log and fits the search model to it.
import { rowCount, TwosidedError, type Table } from "@twosided/core-math";
import { readTable, type TableOptions } from "@twosided/datasets";
import {
  fitSearchDemand,
  type FitOptions,
  type SlotFit,
  type SummaryRow,
} from "@twosided/search-demand";
import { guessColumns, isNumeric, termOf, textFeatures, type Guess, type Roles } from "./columns";
import { estimatesCsv } from "./estimates-file";
import { inPageWords } from "./messages";

export interface OpenedLog extends Guess {
  columns: string[];
  numeric: string[];
}

export interface FitRequest extends Pick<FitOptions, "extremeValues" | "sampling" | "clickRate"> {
  fileName: string;
  roles: Roles & Record<"search" | "clicked" | "purchased", string>;
  features: string[];
  /** By column. Searches with a value outside these limits are set aside, and counted. */
  range: Record<string, [number | null, number | null]>;
}

export interface LogFit {
  searches: number;
  setAside: number;
  warnings: string[];
  /** Null if the fit did not converge. */
  estimates: { logLikelihood: number; terms: SummaryRow[]; csv: string; slots: SlotFit[] } | null;
}

const MAX_MEGABYTES = 200;
const MAX_COLUMNS = 500;

export async function readLog(file: Blob, decimal?: TableOptions["decimal"]): Promise<Table> {
  const refuse = (size: string, limit: string): TwosidedError =>
    new TwosidedError(
      "too-large",
      `The file has ${size}, and this page takes up to ${limit}. Fit it in Node with @twosided/search-demand.`,
    );
  const megabytes = Math.ceil(file.size / 1e6);
  if (megabytes > MAX_MEGABYTES) throw refuse(`${megabytes} MB`, `${MAX_MEGABYTES} MB`);
  const table = await readTable(file, { decimal });
  const { length } = Object.keys(table);
  if (length > MAX_COLUMNS) throw refuse(`${length} columns`, `${MAX_COLUMNS}`);
  if (rowCount(table) === 0) throw new TwosidedError("invalid-data", "The file has no rows.");
  return table;
}

export function describeLog(table: Table): OpenedLog {
  const columns = Object.keys(table);
  const numeric = columns.filter((name) => isNumeric(table[name]));
  return { columns, numeric, ...guessColumns(table) };
}

/** What the model lacks because of the choice of columns. */
function omissions(table: Table, { roles, features }: FitRequest): string[] {
  return [
    features.length === 0 &&
      "The model has no features, so it says nothing of what makes a product appealing. Tick some under “Features shown on the list”.",
    roles.price === null && "“Price” is set to None, so the model has no price.",
    roles.slot === null && "“Position” is set to None, so the model has no positions.",
    ...textFeatures(table)
      .filter((name) => !features.includes(name))
      .map((name) => `Column "${name}" holds text, and is left out.`),
  ].filter((warning) => warning !== false);
}

export async function fitLog(table: Table, request: FitRequest): Promise<LogFit> {
  const { roles, features, range, sampling, clickRate, extremeValues } = request;
  const taken = Object.values(roles).filter((column) => column !== null);
  const repeated = taken.find((column, index) => taken.indexOf(column) < index);
  if (repeated !== undefined) {
    const problem = `Column "${repeated}" is chosen twice under “Columns”.`;
    throw new TwosidedError("invalid-option", problem);
  }
  const fit = await fitSearchDemand(table, {
    ...roles,
    randomOrder: roles.randomOrder ?? undefined,
    visible: features.map((column) => termOf(table, column)),
    searchCost: { knots: [], firstSlot: false },
    range,
    sampling,
    clickRate,
    extremeValues,
  });
  const { searches, setAside } = fit.diagnostics;
  const warnings = [...omissions(table, request), ...fit.diagnostics.warnings.map(inPageWords)];
  if (!fit.converged) return { searches, setAside, warnings, estimates: null };
  const estimates = {
    logLikelihood: fit.logLikelihood,
    terms: fit.summary(),
    csv: estimatesCsv(fit, request, warnings),
    slots: roles.slot === null ? [] : fit.fitBySlot(table).slots,
  };
  return { searches, setAside, warnings, estimates };
}
