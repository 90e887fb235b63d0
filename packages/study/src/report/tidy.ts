import { toParquet } from "@twosided/datasets";
import { formatTable } from "@twosided/report";
import type { Marketplace } from "../marketplace";
import type { MarketplaceResults } from "../results";
import { markedRows } from "./statuses";

/** Tidy rows, by the name of their file. */
export type Tables = Record<string, readonly object[] | undefined>;

export const TABLE_FORMATS = ["csv", "parquet"] as const;

const IDS = ["market", "segment", "product", "seller", "group"];

/** A coefficient's `status` says whether it was estimated, so the fit's own goes beside it. */
export function coefficientRows({
  coefficients,
  status,
}: MarketplaceResults["demand"]): Tables[string] {
  return coefficients?.map((row) => ({ ...row, fitStatus: status }));
}

/** What a fit gives other programs. */
export function fitTables({ demand, costs, estimates }: Marketplace): Tables {
  const terms = demand?.coefficients.map(({ term }) => term) ?? [];
  return {
    coefficients: coefficientRows({ ...estimates.demand, coefficients: demand?.coefficients }),
    covariance: terms.flatMap((term, i) =>
      terms.map((otherTerm, j) => ({
        term,
        otherTerm,
        covariance: demand?.covariance[i][j],
        status: estimates.demand.status,
      })),
    ),
    "product-costs": costs.map((row) => ({ ...row, status: estimates.costs.status })),
    steps: (["demand", "platform", "costs", "costCurve", "rankers"] as const).map((step) => ({
      step,
      status: estimates[step].status,
      reason: estimates[step].reason,
    })),
  };
}

/** What an evaluation gives other programs. */
export function resultTables(results: MarketplaceResults): Tables {
  return {
    welfare: results.welfare,
    "welfare-by-market": results.byMarket,
    "welfare-by-seller": results.bySeller,
    "welfare-by-group": results.byGroup,
    prices: results.prices,
    policies: results.policies,
    noise: markedRows(results).sensitivity,
  };
}

/** `{ intervals: { profit: { lower } } }` becomes the column `intervals.profit.lower`. */
function flatten(row: object, prefix = ""): [string, unknown][] {
  return Object.entries(row).flatMap(([key, value]) =>
    typeof value === "object" && value !== null
      ? flatten(value, `${prefix}${key}.`)
      : [[prefix + key, value]],
  );
}

/** The tables that have rows, each with the same flat columns in every row. */
function flatTables(tables: Tables): [string, Record<string, unknown>[]][] {
  return Object.entries(tables).flatMap(([name, rows]) => {
    if (!rows?.length) return [];
    const flat = rows.map((row) => Object.fromEntries(flatten(row)));
    const keys = [...new Set(flat.flatMap(Object.keys))];
    const leaves = keys.filter((key) => !keys.some((other) => other.startsWith(`${key}.`)));
    return [
      [name, flat.map((row) => Object.fromEntries(leaves.map((key) => [key, row[key] ?? null])))],
    ];
  });
}

export function asCsvFiles(tables: Tables): Record<string, string> {
  return Object.fromEntries(
    flatTables(tables).map(([name, rows]) => [
      `${name}.csv`,
      `${formatTable(rows, { format: "csv" })}\n`,
    ]),
  );
}

export async function asFiles(
  tables: Tables,
  format: (typeof TABLE_FORMATS)[number],
): Promise<Record<string, string | Uint8Array>> {
  if (format === "csv") return asCsvFiles(tables);
  const files = flatTables(tables).map(async ([name, rows]) => [
    `${name}.parquet`,
    await toParquet(rows, { text: IDS.filter((id) => id in rows[0]) }),
  ]);
  return Object.fromEntries(await Promise.all(files));
}
