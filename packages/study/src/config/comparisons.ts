import { isMissing, type Column, type Id } from "@twosided/core-math";
import { flagOf, quoteCell } from "@twosided/core-math/internal";
import type { Formula } from "./formula";
import type { Operation } from "./operations";

/** A number, flag or text, as a formula spells it. */
export interface Literal {
  spelling: string;
  isText: boolean;
}

/** Marks a formula that compares something with a literal. */
export interface Comparison extends Literal {
  operator: string;
  operand: Formula;
}

/** pandas writes the code 4 as 4.0 once its column has a gap. */
function withoutZeroFraction(text: string): string {
  return text.replace(/(?<=^-?\d+)\.0+$/, "");
}

/** An id as the log spells it: just as it is given, or else with the ".0" that pandas adds. */
export function spellingIn(labels: { has(label: string): boolean }, id: Id): string | undefined {
  const spellings = /^-?\d+$/.test(String(id)) ? [`${id}`, `${id}.0`] : [`${id}`];
  return spellings.find((spelling) => labels.has(spelling));
}

/** A label matches by its spelling, so that 1.10 is not 1.1. Flags match in any of their spellings. */
function matcher({ spelling, isText }: Literal, isLabel: boolean): (cell: unknown) => boolean {
  const plain = isText ? spelling : withoutZeroFraction(spelling);
  const isNumeral = isLabel ? String(+plain) === plain : plain.trim() !== "";
  const value = flagOf(spelling) ?? (isNumeral ? +plain : NaN);
  return (cell) => {
    if (typeof cell === "number" || typeof cell === "boolean") return +cell === value;
    const text = String(cell);
    if (text === spelling) return true;
    return !isText && (withoutZeroFraction(text) === plain || flagOf(text) === value);
  };
}

/** `== literal` or `!= literal`, as an operation on the other side. */
export function equalTo({ operator, operand, ...literal }: Comparison): Operation {
  const matches = matcher(literal, operand.isLabel ?? false);
  const wanted = operator === "==";
  return {
    takes: ["any"],
    apply([cells], _, out = new Float64Array(cells.length)) {
      for (let row = 0; row < cells.length; row++)
        out[row] = isMissing(cells[row]) ? NaN : +(matches(cells[row]) === wanted);
      return out;
    },
  };
}

export type Comparing = Formula & { comparison: Comparison };

/** These formulas and their operands, at any depth. */
export function partsOf(formulas: Formula[]): Formula[] {
  const found = new Set(formulas);
  for (const { operands = [] } of found) for (const operand of operands) found.add(operand);
  return [...found];
}

/** The comparisons with literals that these formulas hold. */
export function comparisonsIn(formulas: Formula[]): Comparing[] {
  return partsOf(formulas).filter(
    (formula): formula is Comparing => formula.comparison !== undefined,
  );
}

export function isEquality({ operator }: Pick<Comparison, "operator">): boolean {
  return operator === "==" || operator === "!=";
}

/** Whether the literal of an equality is among the cells. */
export function occursIn(cells: Column, comparison: Comparison): boolean {
  const matches = matcher(comparison, comparison.operand.isLabel ?? false);
  return Array.prototype.some.call(cells, (cell) => !isMissing(cell) && matches(cell));
}

const VALUES_SHOWN = 8;

/** Says that a literal is not among the cells, and what is. */
export function neverOccurs({ operand, spelling }: Comparison, cells: Column, where = ""): string {
  const seen = new Set<string>();
  for (let row = 0; row < cells.length && seen.size <= VALUES_SHOWN; row++)
    if (!isMissing(cells[row])) seen.add(quoteCell(cells[row]));
  const values = [...seen].map((value, i) => (i < VALUES_SHOWN ? value : "…")).join(", ");
  const subject = operand.column === undefined ? "a value" : `"${operand.column}"`;
  return `it compares ${subject} with ${quoteCell(spelling)}, which never occurs${where}. The values are: ${values || "none"}`;
}
