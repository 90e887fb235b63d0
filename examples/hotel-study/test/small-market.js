import { formatTable } from "@twosided/report";

/** A market that is studied in a few seconds. */
export const SMALL = {
  simulation: {
    market: "price-war",
    searches: 3000,
    destinations: 4,
    hotels: 10,
    heterogeneity: 0.5,
  },
  destinations: [1],
  draws: 800,
};

/** The first rows of a log as a file in Expedia's format, after `edit` has changed them. */
export function asCsv(log, count, edit = () => {}) {
  const names = Object.keys(log).filter((name) => name.includes("_") || name === "position");
  const rows = Array.from({ length: count }, (_, row) =>
    Object.fromEntries(names.map((name) => [name, log[name][row]])),
  );
  edit(rows);
  return formatTable(rows, { format: "csv" });
}
