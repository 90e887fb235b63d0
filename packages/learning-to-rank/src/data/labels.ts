import { isMissing, type Table } from "@twosided/core-math";
import { cellError, requireColumn } from "@twosided/core-math/internal";
import { z } from "zod";

/** A category's name. `digits` holds a whole number too wide for a double. */
export type Label = number | string | boolean | { digits: string };

export const labelSchema = z.union([
  z.number(),
  z.string(),
  z.boolean(),
  z.strictObject({ digits: z.string().regex(/^-?\d+$/) }),
]);

export function spell(label: Label): string {
  return typeof label === "object" ? label.digits : String(label);
}

export function toLabel(cell: unknown): Label {
  if (typeof cell === "bigint")
    return Number.isSafeInteger(Number(cell)) ? Number(cell) : { digits: String(cell) };
  return typeof cell === "boolean" || Number.isFinite(cell) ? (cell as Label) : String(cell);
}

/** The cell that has this label. */
export function toCell(label: Label): number | string | boolean | bigint {
  return typeof label === "object" ? BigInt(label.digits) : label;
}

/** Makes a JSON list's wide whole numbers into labels, before parsing rounds them. */
export function keepDigits(json: string): string {
  return json.replace(/"(?:[^"\\]|\\.)*"|[-+.\w]+/g, (token) =>
    /^-?\d{16,}$/.test(token) ? JSON.stringify(toLabel(BigInt(token))) : token,
  );
}

/** Labels as Python's `json` would write them. */
export function labelsToJson(labels: Label[]): string {
  return `[${labels.map((label) => (typeof label === "object" ? label.digits : JSON.stringify(label)))}]`;
}

/** The ways in which readers and files give true and false. */
function flagForms(flag: boolean): unknown[] {
  return flag ? [true, 1, "1", "true", "True", "TRUE"] : [false, 0, "0", "false", "False", "FALSE"];
}

/** The other forms in which a label can arrive without losing its spelling. */
function formsOf(label: Label): unknown[] {
  if (typeof label === "boolean") return flagForms(label);
  const text = spell(label);
  const forms: unknown[] = [text];
  if (String(Number(text)) === text) forms.push(Number(text));
  if (/^(0|-?[1-9]\d*)$/.test(text)) forms.push(BigInt(text));
  if (/^(true|false)$/i.test(text)) forms.push(/t/i.test(text), +/t/i.test(text));
  if (text === "0" || text === "1") forms.push(text === "1");
  return forms;
}

function numberIn(cell: unknown): number {
  return typeof cell === "string" && cell.trim() === "" ? NaN : Number(cell);
}

/** Finds a cell's place among some labels. */
export class LabelCodes {
  private readonly codes = new Map<unknown, number>();
  /** By value: the labels that are numbers, and those that only look like one. */
  private readonly numbers = new Map<number, Label>();
  private readonly lookalikes = new Map<number, Label>();

  constructor(labels: Label[]) {
    labels.forEach((label, code) => {
      for (const form of formsOf(label)) this.codes.set(form, code);
      const value = numberIn(spell(label));
      if (!Number.isNaN(value))
        (typeof label === "number" ? this.numbers : this.lookalikes).set(value, label);
    });
    labels.forEach((label, code) => this.codes.set(toCell(label), code));
    this.codes.delete(NaN);
  }

  codeOf(cell: unknown): number | undefined {
    return this.codes.get(cell);
  }

  /** Each row's code, or NaN if its label is missing or unknown. */
  column(table: Table, name: string): Float64Array {
    const cells = requireColumn(table, name);
    const codes = new Float64Array(cells.length);
    for (let row = 0; row < cells.length; row++)
      codes[row] = this.codes.get(cells[row]) ?? this.codeOfStranger(cells[row], name, row);
    return codes;
  }

  /** The number 1.1 may or may not be the text 1.10, as one of the two has lost its spelling. */
  private codeOfStranger(cell: unknown, name: string, row: number): number {
    if (isMissing(cell)) return NaN;
    if (typeof cell === "object") throw cellError(name, row, "a category must be text or a number");
    const isNumber = typeof cell === "number";
    const twin = (isNumber ? this.lookalikes : this.numbers).get(numberIn(cell));
    if (twin === undefined) return NaN;
    throw cellError(
      name,
      row,
      isNumber
        ? `the number ${cell} may or may not be the model's category "${spell(twin)}"; give the column as text`
        : `"${cell}" may or may not be the model's category ${spell(twin)}; give the column as numbers`,
    );
  }
}

const codeMaps = new WeakMap<Label[], LabelCodes>();

/** The codes of a model's labels, which are indexed once. */
export function codesOf(labels: Label[]): LabelCodes {
  const codes = codeMaps.get(labels) ?? new LabelCodes(labels);
  codeMaps.set(labels, codes);
  return codes;
}
