// A rate enters as log((count + prior · weight) / (exposure + weight)), and a mean is shrunk likewise.
// Symbols: docs/notation.md#sessions.
import { mean } from "@twosided/core-math";
import { CONTEXTS } from "../log/layout";
import { UNIT } from "../log/pages";
import { CATEGORY, ITEM, PLATFORM } from "../memory/counts";
import { forEachOf, type Feature, type Features } from "./feature";
import { personalTransition, type Candidate, type Visit } from "./visit";

/** Keeps the logarithm of a rate finite, and discounts rates that rest on few events. */
function logRate(count: number, exposure: number, prior: number, weight: number): number {
  return Math.log((count + prior * weight) / (exposure + weight));
}

function usualLogPosition({ totals }: Candidate): number {
  return totals[ITEM.logPositions] / totals[ITEM.shown] / UNIT;
}

/** The mean of a sum in a context's row, shrunk towards a typical value. */
function contextMean(context: number, sum: number, count: number, typical: number): Feature {
  return ({ counts, page }) => {
    const row = counts.tables.categories.read(page.contexts[context], 0);
    return (row[sum] / UNIT + 20 * typical) / (row[count] + 20);
  };
}

/** Popularity and transitions, over all visitors' earlier events. */
export const countFeatures: Features = {
  popularity: () => (c) => Math.log1p(c.totals[ITEM.clickouts]),
  popularityShare: (v) => (c) =>
    logRate(c.totals[ITEM.clickouts], v.listClickouts, 1 / v.candidates.length, 10),
  timesShown: () => (c) => Math.log1p(c.totals[ITEM.shown]),
  timesShownOverList({ candidates }) {
    const usual = mean(candidates.map((c) => Math.log1p(c.totals[ITEM.shown])));
    return (c) => Math.log1p(c.totals[ITEM.shown]) - usual;
  },
  /** How well the order agrees with the usual one. It is low after a sort or a search by place. */
  orderAgreement({ candidates }) {
    const usual = candidates.map(usualLogPosition).filter((value) => !Number.isNaN(value));
    const half = usual.length >> 1;
    return mean(usual.slice(half)) - mean(usual.slice(0, half));
  },
  visitRate: () => (c) => logRate(c.totals[ITEM.visits], c.totals[ITEM.shown], 0.04, 40),
  clickoutsOverExpected:
    () =>
    ({ totals }) =>
      logRate(
        totals[ITEM.clickouts] - totals[ITEM.clickoutsWhenFirst],
        totals[ITEM.expected] / UNIT,
        1,
        3,
      ),
  clickoutRateWhenFirst:
    () =>
    ({ totals }) =>
      logRate(totals[ITEM.clickoutsWhenFirst], totals[ITEM.shownFirst], 0.3, 6),
  repeatRate:
    () =>
    ({ totals }) =>
      logRate(totals[ITEM.repeatClickouts], totals[ITEM.clickouts], 0.2, 10),
  shownFirstRate:
    () =>
    ({ totals }) =>
      logRate(totals[ITEM.shownFirst], totals[ITEM.shown], 0.04, 10),
  usualPosition: () => usualLogPosition,
  /** An item far above its usual place was probably asked for. */
  positionOverUsual: () => (c) => Math.log1p(c.position) - usualLogPosition(c),
  platformShare:
    ({ counts, page }) =>
    (c) =>
      logRate(
        counts.tables.platformItems.get(page.contexts[PLATFORM], c.item),
        c.totals[ITEM.clickouts],
        1,
        1,
      ),
  ...forEachOf(CONTEXTS, "ChosenPosition", (_, context) =>
    contextMean(context, CATEGORY.logPositions, CATEGORY.clickouts, 1.4),
  ),
  ...forEachOf(CONTEXTS, "ChosenPriceRank", (_, context) =>
    contextMean(context, CATEGORY.priceRanks, CATEGORY.priced, 0.4),
  ),

  transition: (v) => (c) => v.counts.transition(v.trail[0] ?? -1, c.item),
  personalizedTransition: (v) => (c) =>
    personalTransition(v.ownTransitions, c.item, v.counts.transition(v.lastItem, c.item)),
  /** Transitions, in either direction, between the item and the others that the session was at. */
  trailTransitions({ trail, counts }) {
    const { transitions } = counts.tables;
    const recent = trail.slice(0, 5);
    return ({ item }) => {
      let total = 0;
      for (const other of recent) {
        if (other !== item) total += transitions.get(other, item) + transitions.get(item, other);
      }
      return Math.log1p(total);
    };
  },
};

function distance(a: Int16Array | undefined, b: ArrayLike<number> | undefined): number {
  if (!a || !b) return NaN;
  let squares = 0;
  for (let i = 0; i < a.length; i++) squares += (a[i] - b[i]) ** 2;
  return Math.sqrt(squares) / UNIT;
}

function distanceFromCentre(visit: Visit, items: Iterable<number>): ReturnType<Feature> {
  const rows = Array.from(items, (item) => visit.factorsOf(item)).filter(
    (row) => row !== undefined,
  );
  if (rows.length === 0) return NaN;
  const centre = Array.from(
    rows[0],
    (_, i) => rows.reduce((sum, row) => sum + row[i], 0) / rows.length,
  );
  return (c) => distance(c.factors, centre);
}

/** An item's factors, and how far they are from those of other items. */
export function factorFeatures(width: number): Features {
  if (width === 0) return {};
  const factors = Array.from({ length: width }, (_, factor): [string, Feature] => [
    `factor${factor + 1}`,
    () => (c) => (c.factors ? c.factors[factor] / UNIT : NaN),
  ]);
  return {
    ...Object.fromEntries(factors),
    factorDistanceFromLastItem: (v) => distanceFromCentre(v, [v.lastItem]),
    factorDistanceFromTrail: (v) => distanceFromCentre(v, v.trail),
    factorDistanceFromList: (v) => distanceFromCentre(v, v.page.items),
  };
}
