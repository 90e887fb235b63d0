import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { Random } from "@twosided/core-math";
import { sharedPath } from "../harness/shared.js";

/** Writes `count` rows of a real gzipped file, going round it as often as that takes. */
export function repeatRows(source, target, count, { hasHeader = true } = {}) {
  const lines = gunzipSync(readFileSync(sharedPath(source)))
    .toString()
    .trimEnd()
    .split("\n");
  writeFileSync(target, hasHeader ? `${lines.shift()}\n` : "");
  for (let left = count; left > 0; left -= lines.length)
    appendFileSync(target, `${lines.slice(0, left).join("\n")}\n`);
}

/** Writes a narrow log as pandas would: ids, quoted and accented text, dates, gaps and long fractions. */
export function writeMixed(target, count) {
  const random = Random.fromSeed(1, "mixed");
  const lines = Array.from({ length: count }, (_, row) => {
    const cells = [
      Math.floor(row / 20),
      `B${1e6 + random.integer(30_000)}`,
      ["Acme", '"Bolt, Inc"', "Café"][random.integer(3)],
      `2024-01-${10 + random.integer(20)}`,
      random.integer(20_000) / 100,
      random.uniform() < 0.2 ? "" : (random.integer(50) / 10).toFixed(1),
      random.normal(),
      random.uniform(),
      random.integer(2),
    ];
    return `${cells}\n`;
  });
  writeFileSync(target, `query,sku,brand,day,price,rating,score,share,clicked\n${lines.join("")}`);
}

/** Writes simulated sessions in the RecSys challenge's format, until there are `count` events. */
export async function writeSessions(target, count, items) {
  const { simulateSessions } = await import("@twosided/learning-to-rank/sessions");
  for (let batch = 0, events = 0; events < count; batch++) {
    const log = simulateSessions({ sessions: 2000, items, batch });
    if (batch === 0) writeFileSync(target, `${Object.keys(log)}\n`);
    const columns = Object.values(log);
    appendFileSync(
      target,
      Array.from(log.step, (_, row) => `${columns.map((column) => column[row])}\n`).join(""),
    );
    events += log.step.length;
  }
}

/** A zip archive of texts, by their paths. */
export async function zipped(texts) {
  const { TextReader, Uint8ArrayWriter, ZipWriter } = await import("@zip.js/zip.js");
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const [path, text] of Object.entries(texts)) await writer.add(path, new TextReader(text));
  return writer.close();
}

/** An xlsx file with one sheet of numbers, in up to 26 columns that are named x0, x1… */
export function workbook(rows, columns) {
  const line = (row, cellAt) => {
    const place = (column) => `${String.fromCharCode(65 + column)}${row}`;
    const cells = Array.from({ length: columns }, (_, k) => `<c r="${place(k)}"${cellAt(k)}</c>`);
    return `<row r="${row}">${cells.join("")}</row>`;
  };
  const header = line(1, (k) => ` t="inlineStr"><is><t>x${k}</t></is>`);
  const body = Array.from({ length: rows }, (_, row) =>
    line(row + 2, (k) => `><v>${((row * k) % 997) / 10}</v>`),
  );
  const schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  return zipped({
    "[Content_Types].xml": "<Types/>",
    "xl/workbook.xml": `<workbook xmlns:r="${schema}"><sheets><sheet name="data" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="rId1" Type="${schema}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
    "xl/worksheets/sheet1.xml": `<worksheet><sheetData>${header}${body.join("")}</sheetData></worksheet>`,
  });
}
