import type { CheckedMarket } from "../checked-market";
import { clampPrice, profit } from "../profit";
import type { Knot } from "./profit-curve";

/** What the knots suggest of the prices that were not tried. */
export interface Outlook {
  /** The highest interpolated profit, and its price. */
  expected: number;
  expectedPrice: number;
  /** The highest profit that the error of interpolation leaves possible, and its price. */
  possible: number;
  possiblePrice: number;
}

export interface Search {
  market: CheckedMarket;
  mover: number;
  /** At the price being certified. */
  origin: Knot;
  /** In order of price. */
  knots: Knot[];
  /** How far the end slopes of log quantity may stray from its chord for a cubic to be used. */
  roughness: number;
  /** The price up to which a gain must be ruled out, even where profit seems to fall; 0 under simulation. */
  horizon: number;
}

/** Denser at the ends, where a price that is slightly off has its peak. */
const FINE = [0.003, 0.01, 0.03, 0.08, 0.2, 0.35, 0.5, 0.65, 0.8, 0.92, 0.97, 0.99, 0.997];
const COARSE = [0.2, 0.5, 0.8];

/** Whether the slopes and values at two knots prove that profit peaks between them. */
function bracketsPeak(a: Knot, b: Knot): boolean {
  const flat = (1e-7 * Math.abs(a.profit)) / (b.price - a.price);
  const rises = a.slope > flat;
  const falls = b.slope < -flat;
  return (rises && (falls || b.profit < a.profit)) || (falls && b.profit > a.profit);
}

function consider(outlook: Outlook, possible: number, price: number): void {
  if (!(possible > outlook.possible)) return;
  outlook.possible = possible;
  outlook.possiblePrice = price;
}

/**
 * Interpolates log quantity and the other products' profit by cubics. The more the end slopes
 * disagree with the chord, the less a cubic is trusted; but neither curve can pass its higher end.
 */
function scan(search: Search, a: Knot, b: Knot, widest: number, outlook: Outlook): void {
  const { market, mover } = search;
  const width = b.price - a.price;
  const vanishes = b.logQuantity === -Infinity;
  const fall = vanishes ? width * a.logSlope : b.logQuantity - a.logQuantity;
  const early = width * a.logSlope - fall;
  const late = vanishes ? 0 : width * b.logSlope - fall;
  const doubt = 4 * Math.abs(early + late) + (early - late) ** 2;
  const rise = b.siblingProfit - a.siblingProfit;
  const siblingEarly = width * a.siblingSlope - rise;
  const siblingLate = width * b.siblingSlope - rise;
  const siblingDoubt = 4 * Math.abs(siblingEarly + siblingLate);
  // Where log quantity is far from straight, all that is sure is that it falls.
  if (vanishes || width > widest || Math.abs(early) + Math.abs(late) > search.roughness) {
    const most = Math.exp(a.logQuantity + Math.max(0, fall));
    consider(
      outlook,
      profit(market, mover, b.price, most) + a.siblingProfit + Math.max(0, rise),
      a.price + 0.6 * width,
    );
  }
  const samples = bracketsPeak(a, b) ? FINE : COARSE;
  for (let sample = 0; sample < samples.length; sample++) {
    const t = samples[sample];
    const bulge = t * (1 - t);
    const price = a.price + t * width;
    const level = t * fall + bulge * (early * (1 - t) - late * t);
    const others = t * rise + bulge * (siblingEarly * (1 - t) - siblingLate * t);
    const quantity = Math.exp(a.logQuantity + Math.min(level, Math.max(0, fall)));
    const expected =
      profit(market, mover, price, quantity) +
      a.siblingProfit +
      Math.min(others, Math.max(0, rise));
    if (expected > outlook.expected) {
      outlook.expected = expected;
      outlook.expectedPrice = price;
    }
    if (bulge < 0.15) continue;
    const most = Math.exp(
      a.logQuantity + Math.min(level + bulge * bulge * doubt, Math.max(0, fall)),
    );
    const possible =
      profit(market, mover, price, most) +
      a.siblingProfit +
      Math.min(others + bulge * bulge * siblingDoubt, Math.max(0, rise));
    consider(outlook, possible, price);
  }
}

export function lookBetween(search: Search): Outlook {
  const { market, mover, knots, horizon } = search;
  const outlook = {
    expected: -Infinity,
    expectedPrice: NaN,
    possible: -Infinity,
    possiblePrice: NaN,
  };
  // Demand that falls far faster elsewhere has steps of that width, which a straight stretch may hide.
  const steepest = knots.reduce(
    (most, knot) => (knot.logQuantity > -Infinity ? Math.max(most, -knot.logSlope) : most),
    0,
  );
  const widest =
    horizon > 0 && steepest > -1.5 * search.origin.logSlope ? 0.7 / steepest : Infinity;
  for (let index = 1; index < knots.length; index++) {
    const a = knots[index - 1];
    const b = knots[index];
    if (b.price > a.price && a.logQuantity > -Infinity) scan(search, a, b, widest, outlook);
  }
  // Profit that still rises at the last knot may peak far beyond it.
  const last = knots[knots.length - 1];
  const beyond = clampPrice(market, mover, 4 * last.price);
  const possible = last.profit + 10 * (beyond - last.price) * last.slope;
  if (last.slope > 0) consider(outlook, possible, beyond);
  if (last.price < horizon && beyond > last.price) {
    const held = profit(market, mover, horizon, Math.exp(last.logQuantity));
    consider(outlook, held + last.siblingProfit, Math.min(beyond, horizon));
  }
  return outlook;
}
