import { drawChart, type ChartOptions } from "./charts";
import { escapeHtml } from "./escape";
import { formatTable, type FormatTableOptions } from "./tables";

interface Figure {
  caption?: string;
  /** The name of its file, without an extension, if it is exported. */
  name?: string;
}

type ChartBlock = Figure & ChartOptions & { chart: readonly object[] };

/** A paragraph, a list, code, a table or a chart. All text is shown as text, never as markup. */
export type Block =
  | string
  | { list: string[] }
  | { code: string }
  | (Figure & { table: readonly object[]; columns?: FormatTableOptions["columns"] })
  | ChartBlock;

export interface Section {
  heading: string;
  blocks: Block[];
}

export interface Page {
  title: string;
  sections: Section[];
}

const STYLE = `
body { font: 16px/1.55 system-ui, sans-serif; color: #222; background: white; max-width: 54rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.7rem; line-height: 1.25; }
h2 { font-size: 1.2rem; margin-top: 2.4rem; border-bottom: 1px solid #ddd; }
p, li { overflow-wrap: anywhere; }
pre { font-size: 0.8rem; white-space: pre-wrap; overflow-wrap: anywhere; background: #f4f6f8; padding: 0.7rem; }
figure { margin: 1.4rem 0; overflow-x: auto; }
figcaption { font-size: 0.9rem; color: #555; margin-bottom: 0.4rem; }
table { border-collapse: collapse; font-size: 0.88rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.2rem 0.7rem; text-align: left; vertical-align: top; white-space: pre-wrap; }
thead { border-bottom: 1.5px solid #222; }
tbody tr:nth-child(even) { background: #f4f6f8; }
.number { text-align: right; }
td.number { white-space: nowrap; }`;

function figure(content: string, caption: string | undefined): string {
  return `<figure tabindex="0">${caption ? `<figcaption>${escapeHtml(caption)}</figcaption>` : ""}${content}</figure>`;
}

export function drawBlock({ chart, ...options }: ChartBlock): string {
  const description = options.caption;
  delete options.caption;
  delete options.name;
  return drawChart(chart, { description, ...options });
}

function renderBlock(block: Block): string {
  if (typeof block === "string") return `<p>${escapeHtml(block)}</p>`;
  if ("list" in block)
    return `<ul>${block.list.map((item) => `<li>${escapeHtml(item)}</li>`).join("")}</ul>`;
  if ("code" in block) return `<pre>${escapeHtml(block.code)}</pre>`;
  if ("table" in block) {
    return figure(
      formatTable(block.table, { format: "html", columns: block.columns }),
      block.caption,
    );
  }
  return figure(
    block.chart.length > 0 ? drawBlock(block) : "<p>There is nothing to draw.</p>",
    block.caption,
  );
}

/** One HTML file, with no scripts and no links to other files. */
export function renderPage({ title, sections }: Page): string {
  const body = sections.map(
    ({ heading, blocks }) =>
      `<section><h2>${escapeHtml(heading)}</h2>\n${blocks.map(renderBlock).join("\n")}</section>`,
  );
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
</head>
<body><main><h1>${escapeHtml(title)}</h1>
${body.join("\n")}
</main></body>
</html>
`;
}
