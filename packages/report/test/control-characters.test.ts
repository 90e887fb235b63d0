import { expect, it } from "vitest";
import { drawChart, formatTable } from "../src";

const CODES = [...Array(0xa0).keys()].filter((code) => code < 0x20 || code >= 0x7f);
const NAME = `a${String.fromCharCode(...CODES, 0xffff, 0xd800)}b`;
/** Outside the characters of XML 1.0, or one that it discourages. */
const FORBIDDEN = /[^\t\n\r -~\u00a0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

it.each(["bar", "line", "heatmap"])("leaves no control character in a %s chart", (kind) => {
  const rows = [1, 2].map((value) => ({ [NAME]: value, name: NAME + value }));
  const series = kind === "heatmap" ? NAME : "name";
  const svg = drawChart(rows, { kind, x: "name", y: NAME, series, panel: "name", xLabel: NAME });
  expect(svg).not.toMatch(FORBIDDEN);
  expect(svg).toContain("U+001B");
});

it.each(["latex", "markdown", "text", "html"])("leaves none in a %s table", (format) => {
  const table = formatTable([{ [NAME]: NAME }, { [NAME]: "😀 é" }], { format });
  expect(table).not.toMatch(FORBIDDEN);
  expect(table).toContain("aU+0000U+0001");
  expect(table).toContain("😀 é");
});

it("keeps a row of LaTeX on one line, without invisible marks", () => {
  const table = formatTable([{ name: "a\n\n\tb\u2029c\u200b\u202ed" }], { format: "latex" });
  expect(table).toContain("\na b cd \\\\\n");
});
