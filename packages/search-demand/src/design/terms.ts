import {
  isMissing,
  numberColumn,
  quantiles,
  sharedArray,
  TwosidedError,
  type Table,
} from "@twosided/core-math";
import { cellError, compareIds, idOption, requireColumn, toId } from "@twosided/core-math/internal";
import { z } from "zod";
import type { Term } from "./options";

const MAX_LEVELS = 500;
/** Rows times columns: 8 GB. */
const MAX_CELLS = 1e9;

export const encoderSchema = z.object({
  column: z.string(),
  knots: z.array(z.number()),
  /** The first is the base. Null for a number. */
  levels: z.array(idOption).nullable(),
  missingCode: z.number().nullable(),
  hasIndicator: z.boolean(),
});

/** A term, with what was learned about its column. */
export type Encoder = z.output<typeof encoderSchema>;

export function learnEncoder(table: Table, term: Term): Encoder {
  const { column, knots = [], ...kind } = typeof term === "string" ? { column: term } : term;
  const missingCode = typeof kind.missing === "number" ? kind.missing : null;
  const allowMissing = kind.missing !== undefined && kind.missing !== false;
  if (kind.categorical) {
    const distinct = new Set(Array.from(requireColumn(table, column)));
    const known = [...distinct].filter((value) => !isMissing(value) && value !== missingCode);
    const byLabel = new Map(known.map(toId).map((level) => [String(level), level]));
    const levels = [...byLabel.values()].sort(compareIds);
    if (levels.length > MAX_LEVELS) {
      throw new TwosidedError(
        "too-large",
        `Column "${column}" has ${levels.length} levels, and a categorical term may have ${MAX_LEVELS}. Pool the rare ones.`,
      );
    }
    const hasIndicator = allowMissing && known.length < distinct.size;
    return { column, knots: [], levels, missingCode, hasIndicator };
  }
  const values = numberColumn(table, column, { allowMissing });
  const known = allowMissing ? values.filter((x) => x === x && x !== missingCode) : values;
  const hasIndicator = known.length < values.length;
  if (Array.isArray(knots)) return { column, knots, levels: null, missingCode, hasIndicator };
  const shares = Array.from({ length: knots + 1 }, (_, i) => i / knots);
  const cuts = [...new Set(quantiles(known, shares))].slice(1, -1);
  return { column, knots: cuts, levels: null, missingCode, hasIndicator };
}

export function splineNames(name: string, knots: number[]): string[] {
  return knots.length === 0 ? [name] : [0, ...knots].map((_, piece) => `${name}:${piece + 1}`);
}

/** One piece of a linear spline, whose coefficient is the slope between its two knots. */
export function splinePiece(x: number, knots: number[], piece: number): number {
  const capped = piece < knots.length ? Math.min(x, knots[piece]) : x;
  return piece === 0 ? capped : Math.max(capped - knots[piece - 1], 0);
}

export function termNames(encoders: Encoder[]): string[] {
  return encoders.flatMap(({ column, knots, levels, hasIndicator }) => [
    ...(levels?.slice(1).map((level) => `${column}=${level}`) ?? splineNames(column, knots)),
    ...(hasIndicator ? [`${column}:missing`] : []),
  ]);
}

/** The columns of the terms, at the given rows. */
export function encode(table: Table, encoders: Encoder[], rows: Int32Array): Float64Array[] {
  const width = termNames(encoders).length;
  if (width * rows.length > MAX_CELLS) {
    const problem = `${width} terms on ${rows.length} rows are more than ${MAX_CELLS} values`;
    throw new TwosidedError(
      "too-large",
      `${problem}. Pool rare levels, or fit a sample of the searches.`,
    );
  }
  return encoders.flatMap((encoder) => {
    const { column, knots, levels, missingCode, hasIndicator } = encoder;
    const columns = termNames([encoder]).map(() => sharedArray(Float64Array, rows.length));
    const markMissing = (i: number): void => {
      if (!hasIndicator) throw cellError(column, rows[i], "the value is missing");
      columns[columns.length - 1][i] = 1;
    };
    if (levels) {
      const values = requireColumn(table, column);
      // The number 7 and the text "7" are one label, and "7.0" is another.
      const byLabel = new Map(levels.map((level, position) => [String(level), position]));
      const positions = new Map(
        Array.from(new Set(Array.from(values)), (value) => [
          value,
          isMissing(value) ? undefined : byLabel.get(String(toId(value))),
        ]),
      );
      rows.forEach((row, i) => {
        if (isMissing(values[row]) || values[row] === missingCode) return markMissing(i);
        const position = positions.get(values[row]);
        if (position === undefined) {
          throw cellError(column, row, `the model has no level "${String(values[row])}"`);
        }
        if (position > 0) columns[position - 1][i] = 1;
      });
      return columns;
    }
    const values = numberColumn(table, column, { allowMissing: true });
    const [first] = columns;
    const code = missingCode ?? NaN;
    for (let i = 0; i < rows.length; i++) {
      const x = values[rows[i]];
      if (x !== x || x === code) markMissing(i);
      else if (knots.length === 0) first[i] = x;
      else for (let p = 0; p <= knots.length; p++) columns[p][i] = splinePiece(x, knots, p);
    }
    return columns;
  });
}

/** Σ weights[k] · columns[k], added to `total`. */
export function addColumns(
  total: Float64Array,
  columns: Float64Array[],
  weights: ArrayLike<number>,
): Float64Array {
  columns.forEach((column, k) => {
    const weight = weights[k];
    if (weight !== 0) for (let i = 0; i < total.length; i++) total[i] += weight * column[i];
  });
  return total;
}
