import { groupRows, rowsOfGroup } from "./groups";
import type { Random } from "./random";
import { takeRows, toTable, type Table, type TableInput } from "./table";

/** A bootstrap sample of `count` things, by index: `count` draws with replacement. */
export function drawWithReplacement(
  count: number,
  random: Random,
  drawn = new Int32Array(count),
): Int32Array {
  for (let i = 0; i < count; i++) drawn[i] = random.integer(count);
  return drawn;
}

/** At most `limit` of the items, chosen without replacement and left in their order. */
export function subsample<Item>(items: Item[], limit: number, random: Random): Item[] {
  if (items.length <= limit) return items;
  const chosen = random.shuffle(Int32Array.from(items.keys())).subarray(0, limit).sort();
  return Array.from(chosen, (index) => items[index]);
}

/** Draws the groups of column `by` with replacement, and numbers them afresh in that column. */
export function resampleGroups(data: TableInput, by: string, random: Random): Table {
  const table = toTable(data);
  const groups = groupRows(table, by);
  const [rows, ids]: number[][] = [[], []];
  drawWithReplacement(groups.ids.length, random).forEach((group, id) => {
    for (const row of rowsOfGroup(groups, group)) {
      rows.push(row);
      ids.push(id);
    }
  });
  return { ...takeRows(table, rows), [by]: new Int32Array(ids) };
}

/**
 * A random half of the groups of column `by`. An estimate varies over such halves as it does over
 * bootstrap samples. Unlike those, a half repeats no group, so none can fall in two folds of a fit.
 */
export function halfOfGroups(table: Table, by: string, random: Random): Table {
  const groups = groupRows(table, by);
  const chosen = subsample([...groups.ids.keys()], Math.ceil(groups.ids.length / 2), random);
  return takeRows(
    table,
    chosen.flatMap((group) => Array.from(rowsOfGroup(groups, group))),
  );
}
