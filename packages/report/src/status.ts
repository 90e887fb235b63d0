import type { Row } from "./rows";

export const WEAK_MARK = "†";
export const WEAK_MEANING = "computed, but the data do not support";
export const WEAK_NOTE = `${WEAK_MARK} Weak: ${WEAK_MEANING} it.`;

/** A cell with a status of its own, for a table whose rows mix sound numbers with weak ones. */
export interface MarkedCell {
  value: unknown;
  status: string | undefined;
}

/** Every table and chart marks a row or a cell whose `status` is "weak", whichever keys it shows. */
export function isWeak(rowOrCell: Row | MarkedCell): boolean {
  return rowOrCell.status === "weak";
}

export function isMarkedCell(cell: unknown): cell is MarkedCell {
  return typeof cell === "object" && cell !== null && "value" in cell && "status" in cell;
}
