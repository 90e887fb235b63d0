import { margin, profit } from "../profit";
import { isExact } from "../simulation/simulator";
import { largestChange } from "../vectors";
import { evaluate, findPrices } from "./iterate";
import { findLeads, sumOver, withMoved, type Firm, type Standing } from "./joint-moves";

/** Prices at which one firm has moved, what that adds to its profit, and the simulation error of that. */
export interface JointMove {
  firm: Firm;
  prices: Float64Array;
  /** Under paid rank: the bids that go with them. */
  bids?: Float64Array;
  rise: number;
  error: number;
}

const CLIMB = { tolerance: 1e-6, noiseFloor: 1e-6, maxIterations: 40, patience: 8 };

/** The peak of a firm's profit that its prices lead to, while its rivals' stay. */
function climb({ market, simulator }: Standing, firm: Firm, start: Float64Array): Float64Array {
  const [lower, upper] = [market.lower, market.upper].map((bounds) =>
    withMoved(start, firm, bounds),
  );
  const alone = { ...market, lower, upper };
  return findPrices(
    alone,
    simulator,
    { ...evaluate(alone, simulator, start), isNearPeak: true },
    CLIMB,
  ).prices;
}

/** @param movedMarket the market at the firm's new bids, if it changes those too */
export function judge(
  { market, simulator, prices, before }: Omit<Standing, "knots">,
  firm: Firm,
  moved: Float64Array,
  movedMarket = market,
): JointMove {
  const bids = (simulator.bids = movedMarket.bidding?.bids);
  const after = simulator.responses(moved, { withError: true });
  simulator.bids = market.bidding?.bids;
  const was = before.own.quantity;
  const now = after.own.quantity;
  const contrasts = after.contrasts.map(({ own }, r) =>
    sumOver(
      firm,
      (j) =>
        margin(movedMarket, j, moved[j], now[j]) * own.quantity[j] -
        margin(market, j, prices[j], was[j]) * before.contrasts[r].own.quantity[j],
    ),
  );
  const rise = sumOver(
    firm,
    (j) => profit(movedMarket, j, moved[j], now[j]) - profit(market, j, prices[j], was[j]),
  );
  return { firm, prices: moved, bids, rise, error: Math.hypot(...contrasts) };
}

/**
 * The moves by which these firms gain, with several prices at once.
 * @param known prices that other searches have reached. Each firm tries its part of them.
 */
export function jointGains(standing: Standing, firms: Firm[], known: Float64Array[]): JointMove[] {
  if (firms.length === 0) return [];
  const { market, prices } = standing;
  const leads = [
    ...findLeads(standing, firms),
    ...known.flatMap((other) =>
      firms.map((firm) => ({ firm, prices: withMoved(prices, firm, other) })),
    ),
  ];
  return leads
    .flatMap(({ firm, prices: lead }) =>
      (isExact(market) ? [lead, climb(standing, firm, lead)] : [lead])
        .filter((moved) => largestChange(prices, moved) > 1e-4)
        .map((moved) => judge(standing, firm, moved)),
    )
    .filter(({ rise }) => rise > 0);
}
