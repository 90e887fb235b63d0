import { TwosidedError, type Table } from "@twosided/core-math";
import type * as LosslessJson from "lossless-json";
import { decodeBlock, forEachLine } from "../blocks";
import { joinPieces } from "../cells/join";
import { pieceOf, type Piece } from "../cells/pieces";
import { checkSize, MAX_JSON_ARRAY_BYTES } from "../limits";
import { standardName } from "../names";
import type { Request } from "../request";
import { allBytes, type Bytes } from "../source";

const ROWS_IN_PIECE = 4096;
/** How a null is spelt among the cells, since empty text is a label. */
const NULL = "NULL";

interface Gathered {
  pieces: Piece[];
  /** The rows that the pieces cover. */
  rows: number;
  /** Those after them. A row without the key leaves a hole. */
  cells: string[];
  holdsText: boolean;
}

function flush(column: Gathered, rows: number): void {
  const cells = Array.from({ length: rows - column.rows }, (_, row) => column.cells[row] ?? NULL);
  column.pieces.push(pieceOf(cells, column.holdsText ? [] : ["."]));
  Object.assign(column, { rows, cells: [] });
}

/** Python's json module writes a missing number as NaN, which is not JSON. */
function withNulls(text: string): string {
  if (!text.includes("NaN")) return text;
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|NaN/g, (token) =>
    token === "NaN" ? "null" : token,
  );
}

/** Gathers objects into columns. A key that an object lacks is missing there. */
class Records {
  private readonly columns = new Map<string, Gathered | null>();
  private readonly wanted: Set<string> | undefined;
  private rows = 0;
  private width = 0;
  /** Whether all that was added is one object of lists or objects, as a table saved by columns is. */
  private isByColumns = false;

  constructor(
    private readonly json: typeof LosslessJson,
    private readonly request: Request,
  ) {
    this.wanted = request.columns && new Set(request.columns.map(standardName));
  }

  /** JSON.parse would round long ids, and make one number of 1.1 and 1.10. */
  parse(text: string, problem: string): unknown {
    try {
      return this.json.parse(withNulls(text));
    } catch (cause) {
      throw new TwosidedError("invalid-data", `${problem} ${(cause as Error).message}.`, { cause });
    }
  }

  add(value: unknown, problem: string): void {
    if (this.isScalar(value) || Array.isArray(value))
      throw new TwosidedError("invalid-data", problem);
    const { columns, wanted } = this;
    const record = value as Record<string, unknown>;
    this.isByColumns = this.rows === 0 && !Object.values(record).some(this.isScalar);
    for (const name in record) {
      if (!columns.has(name)) {
        const isWanted = wanted?.has(standardName(name)) ?? true;
        columns.set(name, isWanted ? { pieces: [], rows: 0, cells: [], holdsText: false } : null);
        this.width += +isWanted;
        checkSize(0, columns.size);
      }
      const column = columns.get(name);
      if (!column) continue;
      column.cells[this.rows - column.rows] = this.spell(record[name]);
      column.holdsText ||= typeof record[name] === "string" || Array.isArray(record[name]);
    }
    checkSize(++this.rows, this.width);
    if (this.rows % ROWS_IN_PIECE === 0)
      columns.forEach((column) => column && flush(column, this.rows));
  }

  finish(): Table {
    const { columns, request, rows } = this;
    if (this.isByColumns) {
      throw new TwosidedError(
        "unsupported",
        'This JSON holds one object, and not one for each row. In pandas, save it with to_json(path, orient="records", lines=True).',
      );
    }
    const options = { compact: request.compact, keepsEmpty: true };
    const entries = [...request.choose([...columns.keys()])].map(([name, kind]) => {
      const column = columns.get(name) as Gathered;
      flush(column, rows);
      return [name, joinPieces(name, kind, column.pieces, options)];
    });
    return Object.fromEntries(entries);
  }

  private readonly isScalar = (value: unknown): boolean =>
    value === null || typeof value !== "object" || value instanceof this.json.LosslessNumber;

  private spell(value: unknown): string {
    if (value === null) return NULL;
    if (this.isScalar(value)) return String(value);
    return Array.isArray(value) && value.every(this.isScalar)
      ? value.join("|")
      : (this.json.stringify(value) ?? NULL);
  }
}

export async function readJsonLines({ chunks }: Bytes, request: Request): Promise<Table> {
  const records = new Records(await import("lossless-json"), request);
  await forEachLine(chunks, (text, line) => {
    if (text.trim() === "") return false;
    const problem = `Line ${line} is not one JSON object, as JSON Lines needs.`;
    records.add(records.parse(text, problem), problem);
    return true;
  });
  return records.finish();
}

export async function readJsonArray({ chunks }: Bytes, request: Request): Promise<Table> {
  const records = new Records(await import("lossless-json"), request);
  const text = decodeBlock(new Uint8Array(await allBytes(chunks, MAX_JSON_ARRAY_BYTES)));
  (records.parse(text, "This is not one JSON array.") as unknown[]).forEach((value, row) =>
    records.add(value, `Row ${row + 1} of the JSON array is not an object with named values.`),
  );
  return records.finish();
}
