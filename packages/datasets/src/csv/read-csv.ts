import { workerModule } from "#files";
import {
  isMissing,
  poolExecutor,
  type Column,
  type Executor,
  type Table,
} from "@twosided/core-math";
import { defaultThreads } from "@twosided/core-math/internal";
import { decodeBlock, readBlocks, type Block } from "../blocks";
import { checkSize } from "../limits";
import type { Bytes } from "../source";
import { findHeader } from "./header";
import type { DecimalMark, Mark } from "./numbers";
import {
  parseBlock,
  parseBlockTask,
  START,
  toPieces,
  type Layout,
  type ParsedBlock,
} from "./parse-block";
import { joinPieces, type Piece } from "./pieces";
import { isBlank, sniffDelimiter, splitRecords } from "./records";

export interface CsvOptions {
  delimiter?: string;
  decimal?: DecimalMark;
  threads?: number;
  compact?: boolean;
  /** Of the file's columns, those to read. */
  choose(names: string[]): string[];
  /** Those to keep as text even if they hold only numbers. */
  chooseText(names: string[]): string[];
}

/** Workers start after this many blocks, about 4 MB, which take as long as their start does. */
const BLOCKS_BEFORE_THREADS = 16;
/** One thread reads and gathers for all, and cannot feed more. */
const MAX_THREADS = 8;
const BLOCKS_AHEAD_PER_THREAD = 4;

/** pandas and R save the row number in a first column without a name. */
function isRowNumber(column: Column): boolean {
  const first = column[0];
  return (
    (first === 0 || first === 1) &&
    (column as Float64Array).every((value, row) => value === first + row)
  );
}

/** Gathers a file's blocks, in order, into columns. */
class TableBuilder {
  layout: Layout | undefined;
  private names: string[] = [];
  private readonly position = { ...START };
  private readonly pieces: Piece[][] = [];

  constructor(private readonly options: CsvOptions) {}

  /** @param guess the block as a worker parsed it, and the layout that the worker had */
  add(block: Block, guess?: { parsed: ParsedBlock | null; layout: Layout }): void {
    const { layout, position } = this;
    if (!layout) return this.start(block);
    const holds = guess?.layout === layout && position.rest === "";
    this.append((holds && guess.parsed) || parseBlock(block, layout, position), layout);
  }

  private start({ bytes, isLast }: Block): void {
    const { options, position } = this;
    const text = position.rest + decodeBlock(bytes);
    const delimiter = options.delimiter ?? sniffDelimiter(text);
    const { records, ...ending } = splitRecords(text, delimiter, isLast, position.lines);
    if (!isLast && records.every(isBlank)) {
      position.lines += records.length;
      position.rest = ending.rest;
      return;
    }
    const { index, names } = findHeader(records);
    checkSize(0, names.length);
    const labels = names.map((name, cell) => name || `column${cell + 1}`);
    const [chosen, texts] = [new Set(options.choose(labels)), new Set(options.chooseText(labels))];
    const columns = labels.flatMap((name, cell) => (chosen.has(name) ? { name, cell } : []));
    const marks = columns.map(({ name }): Mark =>
      texts.has(name) ? "text" : (options.decimal ?? "either"),
    );
    this.names = names;
    position.lines += index + 1;
    const layout = { delimiter, width: names.length, columns, marks };
    this.append(
      toPieces({ records: records.slice(index + 1), ...ending }, layout, position),
      layout,
    );
  }

  private append({ pieces, marks, rows, lines, rest }: ParsedBlock, layout: Layout): void {
    const { position } = this;
    Object.assign(position, { rows: position.rows + rows, lines: position.lines + lines, rest });
    checkSize(position.rows, marks.length, marks.filter((mark) => mark === "text").length);
    pieces.forEach((piece, i) => (this.pieces[i] ??= []).push(piece));
    const isSame = marks.every((mark, i) => mark === layout.marks[i]);
    this.layout = isSame ? layout : { ...layout, marks };
  }

  finish(): Table {
    const entries = (this.layout as Layout).columns.flatMap(({ name, cell }, i) => {
      const column = joinPieces(this.pieces[i].splice(0), this.options.compact ?? false);
      const isPadding =
        this.names[cell] === "" &&
        ((cell === 0 && isRowNumber(column)) || Array.prototype.every.call(column, isMissing));
      return isPadding ? [] : [[name, column]];
    });
    return Object.fromEntries(entries);
  }
}

/** Shared memory is used over and over, since fresh buffers keep the garbage collector busy. */
function copyToShare(bytes: Uint8Array, spare: ArrayBufferLike[]): Uint8Array {
  let buffer = spare.pop();
  if (!buffer || buffer.byteLength < bytes.length) buffer = new SharedArrayBuffer(2 * bytes.length);
  const copy = new Uint8Array(buffer, 0, bytes.length);
  copy.set(bytes);
  return copy;
}

/**
 * Workers parse blocks ahead of the reader. A block whose worker lacked something that the blocks
 * before it tell is parsed again, so the table and any error are those of one thread.
 */
export async function readCsv({ chunks }: Bytes, options: CsvOptions): Promise<Table> {
  const threads = Math.min(options.threads ?? defaultThreads(), MAX_THREADS);
  const table = new TableBuilder(options);
  const ahead: { block: Block; layout: Layout; parsed: Promise<(ParsedBlock | null)[]> }[] = [];
  const spare: ArrayBufferLike[] = [];
  async function catchUp(allowed: number): Promise<void> {
    while (ahead.length > allowed) {
      const [{ block, layout, parsed }, ...later] = ahead.splice(0);
      table.add(block, { layout, parsed: (await parsed)[0] });
      ahead.push(...later);
      spare.push(block.bytes.buffer);
    }
  }
  let pool: Executor | undefined;
  let count = 0;
  try {
    for await (const block of readBlocks(chunks)) {
      const { layout } = table;
      if (!workerModule || threads === 1 || ++count <= BLOCKS_BEFORE_THREADS || !layout) {
        table.add(block);
        continue;
      }
      pool ??= poolExecutor({ workerModule, threads, inlineBudget: 0 });
      const shared = { ...block, bytes: copyToShare(block.bytes, spare) };
      const parsed = pool.map(parseBlockTask, [{ block: shared, layout }]);
      // Its failure is thrown in its turn, unless an earlier one has been.
      parsed.catch(() => {});
      ahead.push({ block: shared, layout, parsed });
      await catchUp(BLOCKS_AHEAD_PER_THREAD * threads);
    }
  } finally {
    // Even if the source has failed, since a fault in the rows before that point comes first.
    await catchUp(0).finally(() => pool?.close());
  }
  return table.finish();
}
