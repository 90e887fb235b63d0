import { assignColors } from "./chart/colors";
import type { ChartOptions } from "./chart/options";
import { drawChart } from "./charts";
import { distinct, type Row } from "./rows";
import type { FormatTableOptions } from "./tables";

interface Figure {
  caption?: string;
  /** The name of its file, without an extension, if it is exported. */
  name?: string;
}

export type ChartBlock = Figure & ChartOptions & { chart: readonly object[] };
export type TableBlock = Figure & {
  table: readonly object[];
  columns?: FormatTableOptions["columns"];
};

/**
 * A paragraph, one that stands out as the `lead`, one under a run-in `topic`, a list, code, a table
 * or a chart. All text is shown as text, never as markup.
 */
export type Block =
  | string
  | { lead: string }
  | { topic: string; text: string }
  | { list: string[] }
  | { code: string }
  | TableBlock
  | ChartBlock;

export interface Section {
  heading: string;
  blocks: Block[];
}

export interface Page {
  title: string;
  sections: Section[];
}

export function isChart(block: Block): block is ChartBlock {
  return typeof block === "object" && "chart" in block;
}

export function isTable(block: Block): block is TableBlock {
  return typeof block === "object" && "table" in block;
}

/** The same blocks, with every row of their tables and charts marked if `status` is "weak". */
export function withStatus(blocks: Block[], status: string | undefined): Block[] {
  if (status !== "weak") return blocks;
  const marked = (rows: readonly object[]): object[] => rows.map((row) => ({ ...row, status }));
  return blocks.map((block) => {
    if (isChart(block)) return { ...block, chart: marked(block.chart) };
    if (!isTable(block)) return block;
    const { columns = [...new Set(block.table.flatMap(Object.keys))] } = block;
    return { ...block, columns, table: marked(block.table) };
  });
}

export type DrawBlock = (block: ChartBlock, changes?: Partial<ChartOptions>) => string;

/** Draws a page's charts, so that a series has one colour in all of them. */
export function chartDrawer({ sections }: Page): DrawBlock {
  const names = sections
    .flatMap(({ blocks }) => blocks.filter(isChart))
    .map(({ chart, series, kind }) =>
      series && kind !== "heatmap" ? distinct(chart as Row[], series).map(String) : [],
    );
  const colors = Object.fromEntries(assignColors(names));
  return ({ chart, ...options }, changes) => {
    delete options.name;
    return drawChart(chart, { ...options, colors: { ...colors, ...options.colors }, ...changes });
  };
}
