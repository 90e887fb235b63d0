import { TwosidedError } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { drawBlock, type Block, type Page } from "./page";
import { formatTable } from "./tables";

const schema = z.strictObject({
  formats: z.array(z.enum(["csv", "latex", "svg"])).default(["csv", "latex", "svg"]),
});

export type FigureOptions = z.input<typeof schema>;
type Format = z.output<typeof schema>["formats"][number];

const EXTENSIONS = { csv: "csv", latex: "tex", svg: "svg" };

function contents(block: Block, format: Format): string | undefined {
  if (typeof block === "string" || "list" in block || "code" in block) return undefined;
  if ("table" in block) {
    if (format === "svg" || block.table.length === 0) return undefined;
    return formatTable(block.table, { format, columns: block.columns });
  }
  return format === "svg" && block.chart.length > 0 ? drawBlock(block) : undefined;
}

/** The page's named tables as CSV and LaTeX, and its named charts as SVG, by file name. */
export function exportFigures({ sections }: Page, options?: FigureOptions): Record<string, string> {
  const { formats } = parseOptions("exportFigures", schema, options);
  const files: Record<string, string> = {};
  for (const block of sections.flatMap(({ blocks }) => blocks)) {
    const name = typeof block === "object" && "name" in block ? block.name : undefined;
    if (name === undefined) continue;
    for (const format of new Set(formats)) {
      const [file, text] = [`${name}.${EXTENSIONS[format]}`, contents(block, format)];
      if (text === undefined) continue;
      if (!/^\w[\w-]*$/.test(name) || file in files) {
        const problem = `the name "${name}" must be unique, and hold only letters, digits, - and _`;
        throw new TwosidedError("invalid-option", `exportFigures: ${problem}.`);
      }
      files[file] = `${text}\n`;
    }
  }
  return files;
}
