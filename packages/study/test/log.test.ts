import { sum, takeRows } from "@twosided/core-math";
import { expect, it } from "vitest";
import { readConfig } from "../src/config/read-config";
import { demandTable } from "../src/demand/model";
import { prepareData } from "../src/log/data";
import { toLog } from "../src/log/log";
import { having, listSearches, rowsOf } from "../src/log/searches";
import { BOOKSHOP, simulateBookshop } from "./bookshop";

it("sets a stray clickless search aside, and ignores what is paid on rows without a purchase", async () => {
  const { log } = await simulateBookshop(200);
  const config = await readConfig({ ...BOOKSHOP, columns: { ...BOOKSHOP.columns, paid: "paid" } });
  log.paid = log["Price EUR"].map((price) => 1.1 * price);
  const clicked = having(log.opened, listSearches(toLog(log, config)));
  const cut = takeRows(log, rowsOf(clicked));
  cut.opened.fill(0, 0, clicked[0].length);
  cut.ordered.fill(0, 0, clicked[0].length);
  const { searches, log: prepared } = prepareData(toLog(cut, config), {});
  expect(searches).toHaveLength(clicked.length - 1);
  expect(demandTable(prepared, searches).fee.filter(Number.isFinite)).toHaveLength(
    sum(cut.ordered),
  );
});
