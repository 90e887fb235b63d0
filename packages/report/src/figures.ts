import { TwosidedError } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { chartDrawer, isChart, isTable, type Block, type DrawBlock, type Page } from "./blocks";
import { oneLine } from "./escape";
import { formatTable } from "./tables";

const schema = z.strictObject({
  formats: z.array(z.enum(["csv", "latex", "svg"])).default(["csv", "latex", "svg"]),
});

export type FigureOptions = z.input<typeof schema>;
type Format = z.output<typeof schema>["formats"][number];

const EXTENSIONS = { csv: "csv", latex: "tex", svg: "svg" };
const CAPTIONS = "captions.txt";

function contents(block: Block, format: Format, draw: DrawBlock): string | undefined {
  if (isChart(block)) return format === "svg" && block.chart.length > 0 ? draw(block) : undefined;
  if (!isTable(block) || format === "svg" || block.table.length === 0) return undefined;
  return formatTable(block.table, { format, columns: block.columns, caption: block.caption });
}

/**
 * The page's named tables as CSV and LaTeX, and its named charts as SVG, by file name. Each holds its
 * caption, except CSV, whose captions go to captions.txt.
 */
export function exportFigures(page: Page, options?: FigureOptions): Record<string, string> {
  const { formats } = parseOptions("exportFigures", schema, options);
  const files: Record<string, string> = {};
  const draw = chartDrawer(page);
  for (const block of page.sections.flatMap(({ blocks }) => blocks)) {
    const name = typeof block === "object" && "name" in block ? block.name : undefined;
    if (name === undefined) continue;
    for (const format of new Set(formats)) {
      const file = `${name}.${EXTENSIONS[format]}`;
      const text = contents(block, format, draw);
      if (text === undefined) continue;
      if (!/^\w[\w-]*$/.test(name) || file in files) {
        const problem = `the name "${name}" must be unique, and hold only letters, digits, - and _`;
        throw new TwosidedError("invalid-option", `exportFigures: ${problem}.`);
      }
      files[file] = `${text}\n`;
      if (format === "csv" && isTable(block) && block.caption)
        files[CAPTIONS] = `${files[CAPTIONS] ?? ""}${file}: ${oneLine(block.caption)}\n`;
    }
  }
  return files;
}
