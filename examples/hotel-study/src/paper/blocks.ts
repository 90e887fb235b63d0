// What the slides' tables and figures share.
import { formatNumber, type Block, type Page } from "@twosided/report";
import type { Verdict } from "@twosided/study/internal";

/** The slides count money in hundreds of dollars. */
export const HUNDRED = 100;

export function figure(value: number | null | undefined, digits?: number): string {
  return Number.isFinite(value) ? formatNumber(value as number, digits) : "–";
}

/**
 * A table from its header and its lines. A short line ends in blank cells. A line that starts with
 * "Status" gives its column's status to every number in it.
 */
export function grid(name: string, caption: string, header: string[], lines: string[][]): Block {
  const statuses = lines.find(([label]) => label === "Status") ?? [];
  return {
    name: `paper-${name}`,
    caption,
    table: lines.map((line) =>
      Object.fromEntries(header.map((_, i) => [i, { value: line[i] ?? "", status: statuses[i] }])),
    ),
    columns: header.map((label, i) => ({ key: String(i), label })),
  };
}

export function doubts({ status, reason }: Verdict): string[] {
  return status === "ok" ? [] : [`Our estimates are ${status}. ${reason}`];
}

/** The report's chart of this name, if it has one. It is exported with the report, and not again. */
export function chartOf(report: Page, name: string): Block[] {
  return report.sections
    .flatMap(({ blocks }) => blocks)
    .flatMap((block) =>
      typeof block === "object" && "chart" in block && block.name === name
        ? { ...block, name: undefined }
        : [],
    );
}
