import { runInBrowser } from "../harness/browser.js";

const inPage = (job, title, unit, sizes, threads = false) => ({
  name: `browser/${job}`,
  title,
  unit,
  sizes,
  threads,
  measure: runInBrowser,
});

export default [
  inPage("csv", "`readTable`: a Blob of 15 columns", "rows", [1000, 10_000, 100_000]),
  inPage("search", "As `search/fit`", "searches", [1000, 3000, 30_000], true),
  inPage(
    "ranking",
    "As `ranking/train-dense`, then `predict`",
    "rows",
    [5000, 20_000, 200_000],
    true,
  ),
  inPage("sessions", "As `sessions/fit-trees`", "sessions", [50, 200, 2000]),
  inPage("welfare", "As `welfare/costs`", "markets", [1, 10, 100]),
  inPage("pricing", "As `pricing/private`", "customers", [2000, 20_000, 200_000]),
  inPage("purchases", "As `purchases/adaptive`", "rounds", [1000, 20_000, 200_000]),
  inPage("chart", "As `report/chart`", "rows", [20, 1000, 10_000]),
];
