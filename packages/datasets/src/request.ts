/**
 * What a column should become. `any` is numbers if that merges no two spellings, and `label` only
 * if it changes no spelling.
 */
export type Kind = "any" | "number" | "label" | "text";

export type DecimalMark = "." | ",";

/** What a reader asks of a file, in any format. */
export interface Request {
  /** Of the file's columns, those to read. It throws if one that is needed is absent. */
  choose(names: string[]): Map<string, Kind>;
  /** The caller's names for all that `choose` will want, if it does not want every column. */
  columns?: string[];
  delimiter?: string;
  decimal?: DecimalMark;
  member?: string;
  sheet?: string;
  threads?: number;
  compact?: boolean;
}
