import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { describe, expect, it } from "vitest";
import { drawChart, exportFigures, formatNumber, formatTable, renderPage } from "../src";
import { writeOutputs } from "../src/files";

describe("a table", () => {
  const rows = [
    { hotel: "=A1 | 50% & up", price: -1234.567 },
    { hotel: "Ritz", price: null },
  ];
  const columns = [{ key: "hotel" }, { key: "price", label: "Price", digits: 1 }];

  it.each(
    Object.entries({
      text: "hotel              Price\n--------------  --------\n=A1 | 50% & up  -1,234.6\nRitz                   –",
      markdown:
        "| hotel | Price |\n| --- | ---: |\n| =A1 \\| 50% \\& up | -1,234.6 |\n| Ritz | – |",
      csv: `hotel,Price\n"'=A1 | 50% & up",-1234.567\nRitz,`,
    }),
  )("is laid out as %s", (format, expected) => {
    expect(formatTable(rows, { format, columns })).toBe(expected);
  });

  it("keeps text as text in LaTeX", () => {
    expect(formatTable(rows, { format: "latex", columns })).toContain(
      "=A1 \\textbar{} 50\\% \\& up & $-$1,234.6 \\\\",
    );
  });

  it("lines up standard errors under their estimates, whatever cells are blank", () => {
    const fit = { term: ["q", "", "a", "b", "c"], value: ["-10.25", "(0.5)", "", "", ""] };
    expect(formatTable(fit).split("\n").slice(2, 4)).toEqual(["q     -10.25", "       (0.5)"]);
  });

  it("never shows a negative zero, or a small number as zero", () => {
    expect([formatNumber(-0.001, 1), formatNumber(2e-8), formatNumber(0.123456)]).toEqual([
      "0.0",
      "2.00e-8",
      "0.1235",
    ]);
  });
});

it("draws bars as long as their values", () => {
  const svg = drawChart(
    [
      { name: "a", value: 1 },
      { name: "b", value: 3 },
    ],
    { kind: "bar", x: "name", y: "value" },
  );
  const bars = [...parseHTML(svg).document.querySelectorAll("line")].slice(-2);
  const [short, long] = bars.map((bar) => bar.getAttribute("y1") - bar.getAttribute("y2"));
  expect(long / short).toBeCloseTo(3, 6);
});

it("shows markup in any text of a page as text", () => {
  const name = `"></text><script>alert(1)</script><img src=x>`;
  const rows = [{ name, value: 1 }];
  const chart = {
    chart: rows,
    kind: "bar",
    x: "name",
    y: "value",
    series: "name",
    panel: "name",
    yLabel: name,
    caption: name,
  };
  const blocks = [name, { list: [name] }, { table: rows }, chart];
  const { document } = parseHTML(
    renderPage({ title: name, sections: [{ heading: name, blocks }] }),
  );
  expect(document.querySelectorAll("script, img")).toHaveLength(0);
  for (const selector of ["h1", "h2", "p", "li", "td", "figcaption", "svg"]) {
    expect(document.querySelector(selector).textContent).toContain(name);
  }
});

it("writes outputs into a new folder, and names one that it cannot make", async () => {
  const root = mkdtempSync(join(tmpdir(), "report-"));
  const [path] = await writeOutputs(join(root, "a", "b"), { "x.txt": "hello" });
  expect([readFileSync(path, "utf8"), readdirSync(join(root, "a", "b"))]).toEqual([
    "hello",
    ["x.txt"],
  ]);
  await expect(writeOutputs(path, { "y.txt": "" })).rejects.toThrow(
    `Cannot write to the folder ${path}`,
  );
  rmSync(root, { recursive: true });
});

it("takes columns as well as rows, and refuses a key that is not there", () => {
  const table = { "Δ λ": Float64Array.of(-1.5), note: ["  of which"] };
  expect(formatTable(table, { format: "latex" })).toContain(
    "$\\Delta$ $\\lambda$ & note \\\\\n\\hline\n$-$1.5 & \\quad of which",
  );
  expect(formatTable(table, { format: "csv", columns: ["note"] })).toBe('note\n"  of which"');
  expect(() => formatTable(table, { columns: ["prize"] })).toThrow('no row has the key "prize"');
});

it("exports a page's named tables and charts", () => {
  const data = [{ x: "a", y: 1.23456789 }];
  const page = (...blocks) => ({ title: "", sections: [{ heading: "", blocks }] });
  const chart = { chart: data, kind: "bar", x: "x", y: "y", caption: '"<b>"' };
  const files = exportFigures(
    page("Text", { table: data, name: "t" }, { ...chart, name: "t" }, chart),
  );
  expect(Object.keys(files)).toEqual(["t.csv", "t.tex", "t.svg"]);
  expect(files["t.csv"]).toBe("x,y\na,1.23456789\n");
  expect(files["t.svg"]).toMatch(/^<svg role="img" aria-label="&#34;&#60;b&#62;&#34;"/);
  expect(() => exportFigures(page({ table: data, name: "../t" }))).toThrow("only letters");
});

it("cuts a table that is too wide for a phone into parts that each name their rows", () => {
  const numbers = Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`Number ${n}`, 1000 * n]));
  const table = [{ Opening: "low", Privacy: "none", Ranking: "multi-purchase", ...numbers }];
  const { document } = parseHTML(
    renderPage({ title: "", sections: [{ heading: "", blocks: [{ table }] }] }),
  );
  const parts = [...document.querySelectorAll(".narrow table")].map((part) =>
    [...part.querySelectorAll("td")].map(({ textContent }) => textContent),
  );
  expect(parts.length).toBeGreaterThan(1);
  for (const part of parts) expect(part.slice(0, 3)).toEqual(["low", "none", "multi-purchase"]);
  expect(parts.flatMap((part) => part.slice(3)).join(" ")).toBe("1,000 2,000 3,000 4,000 5,000");
});
