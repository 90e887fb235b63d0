import { parseHTML } from "linkedom";
import { describe, expect, it } from "vitest";
import { drawChart, exportFigures, formatTable, renderPage, withStatus } from "../src";
import { figuresOf } from "./figures.js";

const rows = [
  { policy: "a", width: 2, gain: 1.5, status: "ok" },
  { policy: "b", width: 3, gain: 66.6, status: "weak" },
];
const pageOf = (blocks) => ({ title: "", sections: [{ heading: "", blocks }] });

describe("a weak number", () => {
  const columns = ["policy", { key: "width", exact: true }, "gain"];

  it.each(["text", "markdown", "html", "latex"])(
    "is marked in %s, though its status is not shown",
    (format) => {
      const table = formatTable(rows, { format, columns }).replaceAll("$^\\dagger$", "†");
      expect(table.match(/[\d.]+†/g)).toEqual(["66.6†"]);
      expect(table).toContain("† Weak: computed, but the data do not support it.");
      expect(formatTable(rows.slice(0, 1), { format, columns })).not.toContain("Weak");
    },
  );

  it("stays a number in CSV, and is named beside it", () => {
    const csv = (data, options) => formatTable(data, { format: "csv", ...options });
    expect(csv(rows, { columns: columns.slice(1) })).toBe("width,gain,weak\n2,1.5,\n3,66.6,gain");
    expect(csv(rows)).toBe("policy,width,gain,status\na,2,1.5,ok\nb,3,66.6,weak");
    expect(csv([{ a: 1, b: { value: 2, status: "weak" } }])).toBe("a,b,weak\n1,2,b");
  });

  it.each(["€1,200", "£-5", "-$5", "[-2, 3]", "< .01", "−0.4", "∞"])(
    "is marked when it is written as %s, and the words beside it are not",
    (value) => {
      const table = formatTable([{ name: "-- none", value, status: "weak" }], {
        columns: ["name", "value"],
      });
      expect(table.split("\n")[2].split(/ {2,}/)).toEqual(["-- none", `${value}†`]);
    },
  );

  it("may be one cell, whose mark stands before its interval", () => {
    const table = [
      { a: { value: "1.0%", status: "ok" }, b: { value: "-2.0% (-3.0 to -1.0)", status: "weak" } },
    ];
    expect(formatTable(table).split("\n")[2]).toBe("1.0%  -2.0%† (-3.0 to -1.0)");
  });

  it.each([
    ["bar", 'g[stroke-opacity="0.35"] line', "Pale bars are weak"],
    ["dot", 'g[fill="white"] circle', "Hollow dots are weak"],
    ["line", "g[stroke-dasharray] path", "Dashed lines are weak"],
  ])("is drawn apart in a %s chart", (kind, selector, note) => {
    const draw = (data) =>
      parseHTML(drawChart(data, { kind, x: "width", y: "gain", series: "policy" })).document;
    expect(draw(rows).querySelectorAll(selector)).toHaveLength(1);
    expect(draw(rows).documentElement.textContent).toContain(note);
    expect(draw(rows.slice(0, 1)).querySelectorAll(selector)).toHaveLength(0);
    expect(draw(rows.slice(0, 1)).documentElement.textContent).not.toContain("weak");
  });

  it("keeps its mark and its caption in every export", () => {
    const data = [{ x: "a", y: "b", gain: 2.5 }];
    const chart = { chart: data, kind: "heatmap", x: "x", y: "y", series: "gain" };
    const blocks = [{ table: data }, chart].map((block) => ({
      ...block,
      name: "t",
      caption: "Gains",
    }));
    const files = exportFigures(pageOf(withStatus(blocks, "weak")));
    expect(files["t.svg"]).toMatch(/>2.5†<.*>Gains<.*are weak/s);
    expect(files["t.tex"]).toMatch(/Gains.*2.5\$\^\\dagger\$/s);
    expect(files["t.csv"]).toMatch(/,weak\n.*gain\n$/);
    expect(files["captions.txt"]).toBe("t.csv: Gains\n");
  });
});

it("gives a series one colour on a page, which its neighbours do not use for another", () => {
  const names = Array.from({ length: 8 }, (_, i) => [`a${i}`, `b${i}`, `c${i}`]);
  names.push(["c0", "new"]);
  const blocks = names.map((series) => ({
    chart: series.map((name) => ({ name, x: 1, y: 1 })),
    kind: "dot",
    x: "x",
    y: "y",
    series: "name",
  }));
  const legends = figuresOf(renderPage(pageOf(blocks))).map(({ content }) =>
    [...content.querySelectorAll("tspan[fill]")].map((swatch) => swatch.getAttribute("fill")),
  );
  expect(legends.at(-1)[0]).toBe(legends[0][2]);
  for (let i = 1; i < legends.length; i++)
    expect(new Set([...legends[i - 1], ...legends[i]]).size).toBe(3 + names[i].length);
});
