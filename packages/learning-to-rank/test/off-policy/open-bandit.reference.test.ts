import { readTable } from "@twosided/datasets";
import { expect, it } from "vitest";
import { estimateRankings } from "../../src/off-policy";
import { askPython } from "../ask-python.js";
import { sharedPath } from "../real-data.js";

const CHOSEN = [0, 30, 11];

// The files do not say which impressions shared a page, so each is a query with one slot.
it.each(["bts", "random"])("agrees with pandas on the Open Bandit log of %s", async (name) => {
  const path = sharedPath(`data/open-bandit/${name}-men.csv.gz`);
  const table = await readTable(path);
  const impression = Array.from(table.click, (_, row) => row);
  const isChosen = (row) => +(table.item_id[row] === CHOSEN[table.position[row] - 1]);
  const { rows, overlap } = estimateRankings(
    { ...table, impression },
    {
      uniform: { propensity: impression.map(() => 1 / 34) },
      fixed: { propensity: impression.map(isChosen) },
    },
    {
      query: "impression",
      slot: "position",
      rewards: ["click"],
      logging: { propensity: "propensity_score" },
    },
  );
  const theirs = askPython("off-policy/open-bandit.py", { path });
  for (const ranking of ["uniform", "fixed"]) {
    const [plain, normalised] = rows.filter((row) => row.ranking === ranking);
    const expected = theirs[ranking];
    expect(plain.estimate / expected.plain).toBeCloseTo(1, 10);
    expect(plain.stdError / expected.stdError).toBeCloseTo(1, 10);
    expect(normalised.estimate / expected.normalised).toBeCloseTo(1, 10);
    expect(overlap[ranking].bySlot.map(({ effectiveSize }) => effectiveSize)).toEqual(
      expected.sizes.map((size) => expect.closeTo(size, 6)),
    );
  }
  // A handful of clicks fall on the three chosen items.
  expect(rows[1]).toMatchObject({ ranking: "fixed", status: "weak" });
});
