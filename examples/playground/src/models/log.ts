// Reads a visitor's click log and fits the search model to it.
import { rowCount, TwosidedError, type Table } from "@twosided/core-math";
import { readTable, type TableOptions } from "@twosided/datasets";
import { formatTable } from "@twosided/report";
import {
  fitSearchDemand,
  type FitOptions,
  type SlotFit,
  type SummaryRow,
} from "@twosided/search-demand";
import { guessColumns, termOf, textFeatures, type Guess, type Roles } from "./columns";

export interface OpenedLog extends Guess {
  columns: string[];
}

export interface FitRequest extends Pick<FitOptions, "extremeValues" | "sampling"> {
  roles: Roles & Record<"search" | "clicked" | "purchased", string>;
  features: string[];
  /** Searches with a price outside these limits are set aside, and counted. */
  priceLimits: [number | null, number | null];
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
  return { columns: Object.keys(table), ...guessColumns(table) };
}

export async function fitLog(
  table: Table,
  { roles, features, priceLimits, ...options }: FitRequest,
): Promise<LogFit> {
  const taken = Object.values(roles).filter((column) => column !== null);
  const repeated = taken.find((column, index) => taken.indexOf(column) < index);
  if (repeated !== undefined) {
    throw new TwosidedError("invalid-option", `Column "${repeated}" is chosen for two roles.`);
  }
  const [lowest, highest] = priceLimits;
  const hasLimits = lowest !== null || highest !== null;
  if (hasLimits && roles.price === null) {
    throw new TwosidedError("invalid-option", "Price limits need a price column.");
  }
  const fit = await fitSearchDemand(table, {
    ...options,
    ...roles,
    randomOrder: roles.randomOrder ?? undefined,
    visible: features.map((column) => termOf(table, column)),
    searchCost: { knots: [], firstSlot: false },
    ...(hasLimits && roles.price && { range: { [roles.price]: [lowest, highest] } }),
  });
  const { searches, setAside } = fit.diagnostics;
  const warnings = [
    ...(roles.price === null ? ["No column is chosen as the price, so the model has none."] : []),
    ...(roles.slot === null ? ["No column is chosen as the position, so the model has none."] : []),
    ...textFeatures(table)
      .filter((name) => !features.includes(name))
      .map((name) => `Column "${name}" holds text, and is left out.`),
    ...fit.diagnostics.warnings,
  ];
  if (!fit.converged) return { searches, setAside, warnings, estimates: null };
  const terms = fit.summary();
  const estimates = {
    logLikelihood: fit.logLikelihood,
    terms,
    csv: formatTable(terms, { format: "csv" }),
    // With searches set aside, the log is no longer the one that was fitted.
    slots: roles.slot === null || setAside > 0 ? [] : fit.fitBySlot(table).slots,
  };
  return { searches, setAside, warnings, estimates };
}
