// A firm can gain by moving its prices together where no price gains alone. Trying every firm at every
// distance would cost a pass each, so most are ruled out by two bounds that hold for substitutes:
// a product sells no more in a joint cut than if it alone were cut, and a firm sells no more in its
// own rise than if its rivals rose too.
// Symbols: docs/notation.md#prices-and-welfare.
import { sum } from "@twosided/core-math";
import { power } from "@twosided/core-math/internal";
import type { CheckedMarket } from "../checked-market";
import { clampPrice, margin, markupScale, profit } from "../profit";
import type { MarketResponses } from "../simulation/responses";
import { isExact, type Simulator } from "../simulation/simulator";
import type { Knot } from "./profit-curve";

/** The products of one firm. */
export type Firm = number[];

/**
 * A multiple of a firm's margins, and the share of its profit that it must keep there to be worth a
 * closer look. The share is lower far away, where a peak can hide between two steps.
 */
type Step = [multiple: number, kept: number];

const EXACT_CUTS: Step[] = [
  [0.65, 1],
  [0.2, 0.6],
  [0.08, 0.5],
  [0.03, 0.5],
];
const EXACT_RISES: Step[] = [
  [1.7, 1],
  [3.5, 0.6],
  [7, 0.5],
  [14, 0.5],
  [28, 0.5],
  [56, 0.5],
  [112, 0.5],
];
const SIMULATED_CUTS: Step[] = [
  [0.65, 1],
  [0.3, 0.9],
];
const SIMULATED_RISES: Step[] = [
  [2, 1],
  [4.5, 0.75],
  [10, 0.75],
];

/** A firm with this share of a market's sales feels each type of consumer leave, so its peaks can be close. */
const DOMINANT_SHARE = 0.3;
const FINE_STEP = 1.07;
/** A fine scan ends at this many steps, or once the firm has lost this share of its margins. */
const FINE_STEPS = 20;
const FINE_LOSS = 0.25;

/** A firm's markups are uneven if the highest is this many times the lowest. */
const UNEVEN = 1.4;
/** So few firms are tried one by one, and not by halves. */
const FEW_FIRMS = 3;

/** Prices that the certificate has examined one at a time. */
export interface Standing {
  market: CheckedMarket;
  simulator: Simulator;
  prices: Float64Array;
  before: MarketResponses;
  /** By product, in order of price: its moves alone. */
  knots: Map<number, Knot[]>;
}

/** The firms that have several products of which the test holds. */
export function firmsWith({ siblings }: CheckedMarket, test: (j: number) => boolean): Firm[] {
  const { start, product } = siblings;
  const firms: Firm[] = [];
  for (let first = 0; first + 1 < start.length; first++) {
    if (start[first] === start[first + 1] || product[start[first]] < first) continue;
    const firm = [first, ...product.subarray(start[first], start[first + 1])];
    if (firm.filter(test).length > 1) firms.push(firm);
  }
  return firms;
}

export function sumOver(firm: Firm, value: (j: number) => number): number {
  return firm.reduce((total, j) => total + value(j), 0);
}

/** The prices, with those of some products taken from `moved`. */
export function withMoved(
  prices: Float64Array,
  products: number[],
  moved: Float64Array,
): Float64Array {
  const mixed = prices.slice();
  for (const j of products) mixed[j] = moved[j];
  return mixed;
}

/**
 * The most that a product sells if it alone is cut to this price. Between two prices that were tried, log
 * sales lie under the chord if they are convex, and under both tangents if they are concave.
 */
function soldAlone(knots: Knot[], price: number): number {
  const at = knots.findLastIndex((knot) => knot.price <= price);
  if (at < 0) return Infinity;
  const [below, above = below] = [knots[at], knots[at + 1]];
  const tangent = (knot: Knot): number => knot.logQuantity + knot.logSlope * (price - knot.price);
  const share = (price - below.price) / (above.price - below.price);
  const chord = (1 - share) * below.logQuantity + share * above.logQuantity;
  const bound = Math.max(chord, Math.min(tangent(below), tangent(above)));
  return Math.exp(bound < below.logQuantity ? bound : below.logQuantity);
}

/** Looks along the ray on which all of a firm's margins grow or shrink in proportion. */
class Rays {
  /** Prices at which a firm may gain, each with only that firm's moved. */
  readonly leads: { firm: Firm; prices: Float64Array }[] = [];
  private readonly exact: boolean;
  /** The quantities at the standing prices, with the same simulation error as those at a trial's. */
  private readonly sold: Float64Array;

  constructor(private readonly standing: Standing) {
    const { market, simulator, prices, before } = standing;
    this.exact = isExact(market);
    this.sold = this.exact ? before.own.quantity : simulator.quantities(prices);
  }

  cut(firms: Firm[]): void {
    const { market, knots, before } = this.standing;
    for (const [multiple, kept] of this.exact ? EXACT_CUTS : SIMULATED_CUTS) {
      const moved = this.pricesAt(multiple);
      const most = (j: number): number => {
        const sold = before.own.quantity[j];
        const curve = knots.get(j);
        if (!curve) return profit(market, j, moved[j], sold);
        const bound = soldAlone(curve, moved[j]);
        if (bound === Infinity) return bound;
        const best = Math.max(
          0,
          margin(market, j, moved[j], sold),
          margin(market, j, moved[j], bound),
        );
        return profit(market, j, moved[j], sold) + Math.max(0, bound - sold) * best;
      };
      for (const firm of firms) {
        if (this.isPromising(firm, most, kept, before.own.quantity))
          this.split([firm], moved, [multiple, kept]);
      }
    }
  }

  raise(firms: Firm[]): void {
    const { market } = this.standing;
    const steps = this.exact ? EXACT_RISES : SIMULATED_RISES;
    const furthest = this.pricesAt(steps[steps.length - 1][0]);
    for (const step of steps) {
      if (firms.length === 0) return;
      const sold = this.split(firms, this.pricesAt(step[0]), step);
      // Sales only fall from here.
      const most = (j: number): number => profit(market, j, furthest[j], sold[j]);
      firms = firms.filter((firm) => this.isPromising(firm, most, step[1]));
    }
  }

  /** A dominant firm gets a closer look: along its ray, and with one markup on all its products. */
  scan(firms: Firm[]): void {
    const least = DOMINANT_SHARE * sum(this.sold);
    for (const firm of firms.filter((one) => sumOver(one, (j) => this.sold[j]) > least)) {
      this.walk(firm, FINE_STEP);
      this.walk(firm, 1 / FINE_STEP);
      this.level(firm);
    }
  }

  /** Follows a firm's ray in short steps. Where profit is not concave, another peak may lie beside it. */
  private walk(firm: Firm, ratio: number): void {
    const { market, simulator, prices } = this.standing;
    const origin = sumOver(firm, (j) => profit(market, j, prices[j], this.sold[j]));
    const margins = sumOver(
      firm,
      (j) => Math.abs(margin(market, j, prices[j], this.sold[j])) * this.sold[j],
    );
    let last = origin;
    let lastFall = 0;
    for (let step = 1; step <= FINE_STEPS && last > origin - FINE_LOSS * margins; step++) {
      const tried = withMoved(prices, firm, this.pricesAt(power(ratio, step)));
      const sold = simulator.quantities(tried);
      const earned = sumOver(firm, (j) => profit(market, j, tried[j], sold[j]));
      const fall = (last - earned) / Math.abs(power(ratio, step) - power(ratio, step - 1));
      if (fall < lastFall) this.leads.push({ firm, prices: tried });
      [last, lastFall] = [earned, fall];
    }
  }

  /** Markups that differ widely serve several types of consumer. Serving one alone takes one markup. */
  private level(firm: Firm): void {
    const { market, prices } = this.standing;
    const markups = prices.map(
      (price, j) => margin(market, j, price, this.sold[j]) / market.sellerShare[j],
    );
    const own = firm.map((j) => markups[j]).sort((a, b) => a - b);
    const lowest = own[0];
    const highest = own[own.length - 1];
    if (!(highest > UNEVEN * lowest)) return;
    for (const markup of [lowest, highest, 2 * highest]) {
      const moved = prices.map((price, j) => clampPrice(market, j, price - markups[j] + markup));
      this.leads.push({ firm, prices: withMoved(prices, firm, moved) });
    }
  }

  /** Moves these firms at once, and then each half of those that may gain. Returns the first quantities. */
  private split(firms: Firm[], moved: Float64Array, [multiple, kept]: Step): Float64Array {
    const { market, simulator, prices } = this.standing;
    const tried = withMoved(prices, firms.flat(), moved);
    const sold = simulator.quantities(tried);
    const earned = (j: number): number => profit(market, j, moved[j], sold[j]);
    const left = firms.filter((firm) => this.isPromising(firm, earned, kept));
    if (firms.length > 1) {
      const middle = left.length >> 1;
      const parts =
        left.length <= FEW_FIRMS
          ? left.map((firm) => [firm])
          : [left.slice(0, middle), left.slice(middle)];
      for (const part of parts) this.split(part, moved, [multiple, kept]);
    } else if (left.length > 0) {
      const [firm] = left;
      const keen = firm.filter((j) => this.isPromising([j], earned, kept));
      const trials = [tried];
      if (this.exact && keen.length > 1 && keen.length < firm.length)
        trials.push(withMoved(prices, keen, moved));
      // Exact demand is climbed from each lead. Simulated demand is only tried there, and to each side.
      for (const factor of this.exact || kept === 1 ? [] : [0.7, 1.4]) {
        trials.push(withMoved(prices, firm, this.pricesAt(factor * multiple)));
      }
      this.leads.push(...trials.map((trial) => ({ firm, prices: trial })));
    }
    return sold;
  }

  /** Whether the firm keeps that share of its profit. Far out, under exact demand, any part of it will do. */
  private isPromising(
    firm: Firm,
    earned: (j: number) => number,
    kept: number,
    sold = this.sold,
  ): boolean {
    const { market, prices } = this.standing;
    let total = 0;
    let hopeful = 0;
    for (const j of firm) {
      const margins = Math.abs(margin(market, j, prices[j], sold[j])) * sold[j];
      const excess = earned(j) - profit(market, j, prices[j], sold[j]) + (1 - kept) * margins;
      total += excess;
      hopeful += Number(excess > 0);
    }
    return total > 0 || (this.exact && kept < 1 && hopeful > 1);
  }

  private pricesAt(multiple: number): Float64Array {
    const { market, prices, before } = this.standing;
    return prices.map((price, j) => {
      const markup = margin(market, j, price, before.own.quantity[j]) / market.sellerShare[j];
      const scale = Math.max(markup, markupScale(before.own, j, price));
      const reach =
        multiple < 1 ? Math.min(scale, price) : Math.min(scale, Math.max(markup, price));
      return clampPrice(market, j, price + (multiple - 1) * reach);
    });
  }
}

/**
 * Where profit rises again as one price moves away, that product could serve other consumers. The
 * move can lose by itself, and gain once the firm's other prices follow.
 */
function secondPeaks({ prices, knots }: Standing, firm: Firm): Rays["leads"] {
  return firm.flatMap((j) =>
    [-1, 1].flatMap((side) => {
      const rising = (knots.get(j) ?? []).filter(
        ({ price, slope }) => side * (price - prices[j]) > 0 && side * slope > 0,
      );
      if (rising.length === 0) return [];
      const best = rising.reduce((top, knot) => (knot.profit > top.profit ? knot : top));
      return { firm, prices: prices.with(j, best.price) };
    }),
  );
}

/** Joint moves that the bounds do not rule out. */
export function findLeads(standing: Standing, firms: Firm[]): Rays["leads"] {
  const rays = new Rays(standing);
  rays.cut(firms);
  rays.raise(firms);
  if (!isExact(standing.market)) return rays.leads;
  rays.scan(firms);
  return [...rays.leads, ...firms.flatMap((firm) => secondPeaks(standing, firm))];
}
