import { TwosidedError, type Table } from "@twosided/core-math";
import { forEachLine } from "../blocks";
import { joinPieces } from "../cells/join";
import { pieceOf, type Piece } from "../cells/pieces";
import { checkSize } from "../limits";
import { standardName } from "../names";
import type { Request } from "../request";
import type { Bytes } from "../source";

const ROWS_IN_PIECE = 4096;

interface Gathered {
  pieces: Piece[];
  /** The rows that the pieces cover. */
  rows: number;
  /** Those after them. A row without the key leaves a hole. */
  cells: string[];
  holdsText: boolean;
}

function flush(column: Gathered, rows: number): void {
  const cells = Array.from({ length: rows - column.rows }, (_, row) => column.cells[row] ?? "");
  column.pieces.push(pieceOf(cells, column.holdsText ? [] : ["."]));
  Object.assign(column, { rows, cells: [] });
}

/** Python's json module writes a missing number as NaN, which is not JSON. */
function withNulls(line: string): string {
  if (!line.includes("NaN")) return line;
  return line.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|NaN/g, (token) =>
    token === "NaN" ? "null" : token,
  );
}

/** Reads an object from each line. A key that a line lacks is missing there. */
export async function readJsonLines({ chunks }: Bytes, request: Request): Promise<Table> {
  // JSON.parse would round long ids, and make one number of 1.1 and 1.10.
  const { parse, stringify, LosslessNumber } = await import("lossless-json");
  const isScalar = (value: unknown): boolean =>
    typeof value !== "object" || value instanceof LosslessNumber;
  function spell(value: unknown): string {
    if (value === null) return "";
    if (isScalar(value)) return String(value);
    return Array.isArray(value) && value.every(isScalar)
      ? value.join("|")
      : (stringify(value) ?? "");
  }
  function parseLine(text: string, line: number): Record<string, unknown> {
    try {
      if (!text.trimStart().startsWith("{")) throw new Error("It does not start with {");
      return parse(withNulls(text)) as Record<string, unknown>;
    } catch (cause) {
      const problem = `Line ${line} is not one JSON object, as JSON Lines needs. ${(cause as Error).message}.`;
      throw new TwosidedError("invalid-data", problem, { cause });
    }
  }

  const wanted = request.columns && new Set(request.columns.map(standardName));
  const columns = new Map<string, Gathered | null>();
  let [rows, read] = [0, 0];
  await forEachLine(chunks, (text, line) => {
    if (text.trim() === "") return false;
    const record = parseLine(text, line);
    for (const name in record) {
      if (!columns.has(name)) {
        const isWanted = wanted?.has(standardName(name)) ?? true;
        columns.set(name, isWanted ? { pieces: [], rows: 0, cells: [], holdsText: false } : null);
        read += +isWanted;
        checkSize(0, columns.size);
      }
      const column = columns.get(name);
      if (!column) continue;
      column.cells[rows - column.rows] = spell(record[name]);
      column.holdsText ||= typeof record[name] === "string" || Array.isArray(record[name]);
    }
    checkSize(++rows, read);
    if (rows % ROWS_IN_PIECE === 0) columns.forEach((column) => column && flush(column, rows));
    return true;
  });

  const entries = [...request.choose([...columns.keys()])].map(([name, kind]) => {
    const column = columns.get(name) as Gathered;
    flush(column, rows);
    return [name, joinPieces(name, kind, column.pieces, request)];
  });
  return Object.fromEntries(entries);
}
