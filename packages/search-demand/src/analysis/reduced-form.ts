import {
  sum,
  toTable,
  TwosidedError,
  type Estimate,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { readActions } from "../design/actions";
import { outcomeShape, specificationShape } from "../design/options";
import { flagBySearch, groupSearches } from "../design/searches";
import { provenanceOf } from "../provenance";

const schema = z.strictObject({
  search: specificationShape.search,
  slot: z.string(),
  /** Null if every search was shown in random order. */
  randomOrder: z.string().nullable(),
  clicked: outcomeShape.clicked,
  purchased: outcomeShape.purchased,
});
export type ReducedFormOptions = z.input<typeof schema>;

export interface ReducedForm {
  searches: number;
  /**
   * The change in each chance for one slot further down, with errors clustered by search. Clicks and
   * purchases are compared within searches, and a purchase given a click across them.
   */
  effects: ({ outcome: "click" | "purchase" | "purchase given a click" } & Estimate)[];
  slots: { slot: number; shown: number; clickRate: number; purchaseRate: number }[];
  provenance: Provenance;
}

/**
 * Least squares of y on x, after each is centred within its search or, if not, over all. The slope is
 * Σ xy / Σ x². With G searches and residuals e, its variance is G / (G − 1) · Σ_searches (Σ xe)² / (Σ
 * x²)².
 */
function slope(groups: { x: number; y: number }[][], isWithin: boolean): Estimate {
  const means = (points: { x: number; y: number }[]): number[] => [
    sum(points.map(({ x }) => x)) / points.length,
    sum(points.map(({ y }) => y)) / points.length,
  ];
  const overall = isWithin ? null : means(groups.flat());
  const moments = groups.map((points) => {
    const [x0, y0] = overall ?? means(points);
    return [
      sum(points.map(({ x }) => (x - x0) ** 2)),
      sum(points.map(({ x, y }) => (x - x0) * (y - y0))),
    ];
  });
  const squares = sum(moments.map(([xx]) => xx));
  const estimate = sum(moments.map(([, xy]) => xy)) / squares;
  const meat = sum(moments.map(([xx, xy]) => (xy - estimate * xx) ** 2));
  return { estimate, stdError: Math.sqrt((meat * groups.length) / (groups.length - 1)) / squares };
}

/** Measures position effects with no model, from the searches that were shown in random order. */
export function reducedFormPositionEffects(
  log: TableInput,
  options: ReducedFormOptions,
): ReducedForm {
  const roles = parseOptions("reducedFormPositionEffects", schema, options);
  const table = toTable(log);
  const searches = groupSearches(table, roles);
  const { clicks, bought } = readActions(table, searches, roles);
  const isRandom =
    roles.randomOrder === null ? null : flagBySearch(table, searches, roles.randomOrder);
  const isClicked = new Set(clicks);
  const lists = [...bought.keys()]
    .filter((search) => isRandom?.[search] ?? true)
    .map((search) => {
      const from = searches.start[search];
      return Array.from(searches.slot.subarray(from, searches.start[search + 1]), (slot, i) => ({
        slot,
        clicked: +isClicked.has(from + i),
        purchased: +(bought[search] === from + i),
      }));
    });
  if (lists.length < 2) {
    throw new TwosidedError(
      "not-identified",
      "The log has fewer than two searches in random order.",
    );
  }
  const points = (outcome: "clicked" | "purchased", from = lists): { x: number; y: number }[][] =>
    from.map((list) => list.map((row) => ({ x: row.slot, y: row[outcome] })));
  const opened = lists
    .map((list) => list.filter(({ clicked }) => clicked))
    .filter(({ length }) => length > 0);
  const counts = new Map<number, number[]>();
  for (const { slot, clicked, purchased } of lists.flat()) {
    const [shown, clickCount, purchaseCount] = counts.get(slot) ?? [0, 0, 0];
    counts.set(slot, [shown + 1, clickCount + clicked, purchaseCount + purchased]);
  }
  return {
    searches: lists.length,
    effects: [
      { outcome: "click", ...slope(points("clicked"), true) },
      { outcome: "purchase", ...slope(points("purchased"), true) },
      { outcome: "purchase given a click", ...slope(points("purchased", opened), false) },
    ],
    slots: [...counts]
      .sort(([a], [b]) => a - b)
      .map(([slot, [shown, clicked, purchased]]) => ({
        slot,
        shown,
        clickRate: clicked / shown,
        purchaseRate: purchased / shown,
      })),
    provenance: provenanceOf("reduced-form position effects", roles),
  };
}
