import { drawChart, formatTable, renderPage } from "@twosided/report";

const LINES = { kind: "line", x: "x", y: "y", series: "series" };

const onRows = (call) => ({
  unit: "rows",
  sizes: [20, 1000, 10_000],
  prepare({ size }) {
    const rows = Array.from({ length: size }, (_, x) => ({
      series: `s${x % 4}`,
      x,
      y: Math.sin(x),
    }));
    return () => call(rows);
  },
});

export default [
  {
    name: "report/table",
    title: "`formatTable` in all five formats",
    ...onRows((rows) =>
      ["text", "markdown", "latex", "html", "csv"].map((format) => formatTable(rows, { format })),
    ),
  },
  {
    name: "report/chart",
    title: "`drawChart`: four lines",
    ...onRows((rows) => drawChart(rows, LINES)),
  },
  {
    name: "report/page",
    title: "`renderPage` with that table and chart",
    ...onRows((rows) =>
      renderPage({
        title: "Page",
        sections: [{ heading: "Rows", blocks: [{ table: rows }, { chart: rows, ...LINES }] }],
      }),
    ),
  },
];
