// The three sides of the market, and how each one's change is measured.
import type { MarkedCell } from "@twosided/report";
import type { Words } from "../config/schema";
import type { RowNumber, StudyRow } from "../evaluate/rows";
import { percent, rowAt } from "./labels";
import { capitalised, revenueName } from "./words";

export interface Side {
  /** As it stands within a sentence. */
  name: string;
  isPlural: boolean;
  change: RowNumber;
  /** The baseline's number of which a change is a share, and its name. */
  base: RowNumber;
  baseName: string;
}

/** Release 0.1.0 saved the totals of sales, profit and the platform's revenue, and not their changes. */
export function withChanges(welfare: StudyRow[]): StudyRow[] {
  return welfare.map((row) => {
    const changes = (["quantity", "profit", "platformRevenue"] as const).map((measure) => {
      const after = row[measure];
      const before = rowAt(welfare, "baseline", row.pricing)?.[measure];
      return [`${measure}Change`, after === null ? null : after - (before ?? NaN)];
    });
    return { ...Object.fromEntries(changes), ...row };
  });
}

export function sidesOf(welfare: StudyRow[], words: Words): Side[] {
  const baselines = welfare.filter(({ ranker }) => ranker === "baseline");
  const ofRevenue = { base: "revenue", baseName: revenueName(words) } as const;
  // A share of nothing, or of a loss, would mislead.
  const ofOwn = (base: RowNumber, baseName: string): Pick<Side, "base" | "baseName"> =>
    baselines.every((row) => (row[base] ?? 1) > 0) ? { base, baseName } : ofRevenue;
  return [
    { name: "consumers", isPlural: true, change: "consumerSurplusChange", ...ofRevenue },
    {
      name: words.seller[1],
      isPlural: true,
      change: "profitChange",
      ...ofOwn("profit", "their profit"),
    },
    {
      name: "the platform",
      isPlural: false,
      change: "platformRevenueChange",
      ...ofOwn("platformRevenue", "its earnings"),
    },
  ];
}

export function sideLabel({ name, baseName }: Side): string {
  return `${capitalised(name)},\n% of ${baseName}`;
}

/** A side's change and the ends of its interval, as fractions. NaN stands for what is not known. */
export function sideShares(
  welfare: StudyRow[],
  row: StudyRow,
  { change, base }: Side,
): Record<"estimate" | "lower" | "upper", number> {
  const whole = rowAt(welfare, "baseline", row.pricing)?.[base] ?? NaN;
  const { lower = NaN, upper = NaN } = row.intervals?.[change] ?? {};
  return { estimate: (row[change] ?? NaN) / whole, lower: lower / whole, upper: upper / whole };
}

function signed(fraction: number): string {
  return percent(fraction).replace(/^(?!0\.0%)\d/, "+$&");
}

export function sideCell(welfare: StudyRow[], row: StudyRow, side: Side): MarkedCell {
  const { estimate, lower, upper } = sideShares(welfare, row, side);
  const ends = [lower, upper].map((end) => signed(end).slice(0, -1));
  const interval = upper > lower ? `\n(${ends.join(" to ")})` : "";
  return { value: Number.isNaN(estimate) ? null : signed(estimate) + interval, status: row.status };
}
