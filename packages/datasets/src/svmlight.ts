import { sum, TwosidedError, type RunOptions, type Table } from "@twosided/core-math";
import { markAbsent, parseOptions, quoteCell, runOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { forEachLine } from "./blocks";
import { formatOf } from "./formats/signatures";
import { checkSize, MAX_DIGITS } from "./limits";
import { NumberList } from "./number-list";
import { namingFile, openBytes, rawChunks, type Bytes, type Source } from "./source";

const schema = z.strictObject({
  /** For a file without `qid`: the number of rows of each query, one a line. By default, the path + ".query". */
  queries: z.custom<Source>().optional(),
  /** Give at least f1 to this feature, so that a sparse test file has the training file's columns. */
  featureCount: z.int().min(0).default(0),
  ...runOptions,
});

export type SvmlightOptions = z.input<typeof schema>;

const NUMBER = /^[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|nan)$/i;

/** Stands for an absent entry while the file is read, since no written one may be infinite. */
const ABSENT = Infinity;

function withAbsentAsZero(values: Float64Array): Float64Array {
  if (!values.includes(ABSENT)) return values;
  const isAbsent = new Uint8Array(values.length);
  for (let row = 0; row < values.length; row++) {
    if (values[row] !== ABSENT) continue;
    values[row] = 0;
    isAbsent[row] = 1;
  }
  return markAbsent(values, isAbsent);
}

function lineError(line: number, problem: string): TwosidedError {
  return new TwosidedError("invalid-data", `Line ${line}: ${problem}.`);
}

function wordsOf(line: string): string[] {
  const content = line.split("#", 1)[0].trim();
  return content ? content.split(/\s+/) : [];
}

function readText<Result>(
  source: Source,
  run: RunOptions,
  read: (bytes: Bytes) => Promise<Result>,
): Promise<Result> {
  return namingFile(source, run, () =>
    openBytes(rawChunks(source, run), (bytes) => {
      const format = formatOf(bytes.head);
      if (format === "text") return read(bytes);
      throw new TwosidedError(
        "unsupported",
        `This is a ${format} file. SVMlight is text, which may be gzipped.`,
      );
    }),
  );
}

/** Calls back with the words of each line that holds more than a comment. */
function forEachRow(
  { chunks }: Bytes,
  visit: (words: string[], line: number) => void,
): Promise<void> {
  return forEachLine(chunks, (text, line) => {
    const words = wordsOf(text);
    if (text.length > MAX_DIGITS && words.some(({ length }) => length > MAX_DIGITS))
      throw new TwosidedError("too-large", `Line ${line}: a value has over ${MAX_DIGITS} digits.`);
    if (words.length > 0) visit(words, line);
    return words.length > 0;
  });
}

async function parseRows(
  bytes: Bytes,
  featureCount: number,
): Promise<{ qids: string[]; columns: Table }> {
  const qids: string[] = [];
  const labels = new NumberList();
  const features: NumberList[] = [];
  const padded = (feature: number, rows: number): NumberList => {
    if (!features[feature]) checkSize(rows, feature);
    const column = (features[feature] ??= new NumberList());
    while (column.length < rows) column.push(ABSENT);
    return column;
  };
  await forEachRow(bytes, ([label, ...entries], line) => {
    const row = labels.length;
    checkSize(row, features.length);
    if (!NUMBER.test(label)) throw lineError(line, `the label ${quoteCell(label)} is not a number`);
    if (/^qid:./i.test(entries[0] ?? "")) qids.push((entries.shift() as string).slice(4));
    if (qids.length > 0 && qids.length !== row + 1)
      throw lineError(line, "some lines have a qid and others have none");
    for (const entry of entries) {
      const colon = entry.indexOf(":");
      const feature = entry.slice(0, colon);
      const value = entry.slice(colon + 1);
      if (colon < 0 || !/^\d+$/.test(feature) || !NUMBER.test(value)) {
        throw lineError(line, `${quoteCell(entry)} is not of the form feature:number`);
      }
      const column = padded(+feature, row);
      if (column.length > row) throw lineError(line, `feature ${feature} appears twice`);
      if (Math.abs(+value) === Infinity) throw lineError(line, `${quoteCell(entry)} is not finite`);
      column.push(+value);
    }
    labels.push(+label);
  });
  if (labels.length === 0) throw new TwosidedError("invalid-data", "The file is empty.");
  const last = Math.max(features.length - 1, featureCount);
  checkSize(labels.length, last);
  const columns: Table = { label: labels.finish() };
  for (let feature = features[0] ? 0 : 1; feature <= last; feature++) {
    columns[`f${feature}`] = withAbsentAsZero(padded(feature, labels.length).finish());
  }
  return { qids, columns };
}

async function parseQuerySizes(bytes: Bytes, rows: number): Promise<Float64Array> {
  const sizes: number[] = [];
  await forEachRow(bytes, (words, line) => {
    if (!/^\d+$/.test(words.join(" ")))
      throw lineError(line, `"${words.join(" ")}" is not a count of rows`);
    sizes.push(+words[0]);
  });
  if (sum(sizes) !== rows) {
    throw new TwosidedError(
      "invalid-data",
      `The queries hold ${sum(sizes)} rows in all, but the data have ${rows}.`,
    );
  }
  const query = new Float64Array(rows);
  let start = 0;
  sizes.forEach((size, index) => query.fill(index + 1, start, (start += size)));
  return query;
}

/**
 * Reads a ranking file in SVMlight's format into `query`, `label` and `f1` to `fn`, and `f0` if the
 * file counts from zero. An absent entry is 0, and its column remembers that it was absent, for a
 * model from XGBoost, which takes it as missing.
 */
export async function readSvmlight(source: Source, options?: SvmlightOptions): Promise<Table> {
  const { queries, featureCount, ...run } = parseOptions("readSvmlight", schema, options);
  const { qids, columns } = await readText(source, run, (bytes) => parseRows(bytes, featureCount));
  if (qids.length > 0 && queries === undefined) {
    const areNumbers = qids.every((qid) => Number.isFinite(+qid) && String(+qid) === qid);
    return { query: areNumbers ? Float64Array.from(qids, Number) : qids, ...columns };
  }
  const sizes =
    queries ?? (typeof source === "string" ? `${source.replace(/\.gz$/, "")}.query` : undefined);
  if (sizes === undefined) {
    throw new TwosidedError(
      "invalid-option",
      'readSvmlight: the data have no qid, so option "queries" must be given.',
    );
  }
  const query = await readText(sizes, run, (bytes) => parseQuerySizes(bytes, columns.label.length));
  return { query, ...columns };
}
