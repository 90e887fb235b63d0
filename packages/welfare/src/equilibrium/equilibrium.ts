import { longestGroup } from "@twosided/core-math/internal";
import { z } from "zod";
import { evaluateWithBids, type BiddingPoint } from "../bidding/conditions";
import { findPricesAndBids } from "../bidding/search";
import { atBids, choicesOf, hasBidding } from "../bidding/paid-rank";
import type { CheckedMarket } from "../checked-market";
import { drawsOption, MAX_DRAWN_ROWS } from "../inputs";
import { clampPrice } from "../profit";
import { isExact, Simulator, type Sampling } from "../simulation/simulator";
import { largestChange, largestMove, type Choices } from "../vectors";
import { audit, type Audit, type Certificate } from "./certificate";
import { isProvenBest } from "./concave";
import { findFringe, NO_FRINGE, type Fringe } from "./fringe";
import { evaluate, findPrices, type Hints, type Point, type Root, type Stopping } from "./iterate";

export const solverOptions = {
  /**
   * The residual to reach: by default 1e-9 for exact demand, and 1e-3 for simulated. One that has
   * stopped falling is accepted up to 3 times this or, under a ranker that draws, up to 3 / `draws`
   * (at most 0.03).
   */
  tolerance: z.number().positive().optional(),
  /** The largest net gain that is certified: 1e-8 of profit for exact demand, and 0.005 for simulated. */
  gainTolerance: z.number().positive().optional(),
  /**
   * Prices that the certificate tries for each product before it refines the best; at most 1,000. By
   * default 5, or more if costs fall or the ranker sorts.
   */
  gridPoints: z.int().min(4).max(1000).optional(),
  /**
   * How often to move the sellers who would gain, and solve again; at most 1,000. By default 12 for
   * exact demand, and 3 for simulated.
   */
  maxRepairs: z.int().min(0).max(1000).optional(),
  /**
   * For each search, or twice this with bids; at most 100,000. By default 300 for exact demand, and
   * 30 for simulated.
   */
  maxIterations: z.int().min(0).max(100_000).optional(),
  /** A market that fails narrowly is solved again on four times the draws, up to these; by default 16 × `draws`. */
  maxDraws: drawsOption.optional(),
};

export type SolverRules = z.output<z.ZodObject<typeof solverOptions>>;

/** "not-equilibrium" meets the first-order conditions, but some firm gains by a larger move. */
export type EquilibriumStatus = "solved" | "not-converged" | "not-equilibrium";

export interface EquilibriumDiagnostics extends Fringe {
  status: EquilibriumStatus;
  /** Whether the status is "solved": the first-order conditions hold, and the certificate passes. */
  converged: boolean;
  /** The largest gap between a price and its cost plus markup, as a share of the price, outside any fringe. */
  residual: number;
  /** The best move that any firm was found to have. */
  certificate: Certificate;
  /** Passes over the market's draws. One over four times the draws counts as four. */
  evaluations: number;
  /** How often sellers who would gain were moved. */
  repairs: number;
  /** How many prices that were free to move ended on a bound. */
  atBound: number;
}

export interface Equilibrium {
  root: Root;
  diagnostics: EquilibriumDiagnostics;
}

/** When two rows swap in one ranking, the residual can jump by up to this over the number of rankings. */
const JUMP = 3;
const LARGEST_NOISE = 0.03;
/** Failures beyond these are the market's own, and more draws would not mend them. */
const NARROW_GAIN = 0.15;
const NARROW_RESIDUAL = 1;

/** One market's search for equilibria. It keeps its draws from one start to the next. */
export class Solver {
  readonly simulator: Simulator;
  readonly stopping: Stopping;
  /** Prices that other starts have led to. The certificate lets each firm try its part of them. */
  reached: Float64Array[] = [];
  private readonly exact: boolean;
  private readonly gainTolerance: number;
  private fresh?: Simulator;
  private finerEvaluations = 0;

  constructor(
    private readonly market: CheckedMarket,
    private readonly settings: Sampling & SolverRules,
  ) {
    this.exact = isExact(market);
    this.gainTolerance = settings.gainTolerance ?? (this.exact ? 1e-8 : 0.005);
    this.simulator = new Simulator(market, settings, "solve");
    const { tolerance = this.exact ? 1e-9 : 1e-3, maxIterations = this.exact ? 300 : 30 } =
      settings;
    // Rounding, numerical slopes and the steps of sampled rankings each put a floor under the residual.
    const { drawnRankings } = this.simulator;
    const jump = drawnRankings > 0 ? Math.min(JUMP / drawnRankings, LARGEST_NOISE) : 0;
    const noiseFloor = Math.max(3 * tolerance, jump);
    this.stopping = { tolerance, noiseFloor, maxIterations, patience: this.exact ? Infinity : 8 };
  }

  /** The first-order conditions at these prices, brought within their bounds, and at any bids. */
  evaluate(prices: Float64Array, bids?: Float64Array): Point {
    const { market, simulator } = this;
    const allowed = prices.map((price, j) => clampPrice(market, j, price));
    return hasBidding(market)
      ? evaluateWithBids(market, simulator, allowed, bids ?? market.bidding.bids)
      : evaluate(market, simulator, allowed);
  }

  /** Solves the first-order conditions, and no more, from a point that `evaluate` gave. */
  search(start: Point & Hints, stopping = this.stopping): Root {
    const { market, simulator } = this;
    return hasBidding(market)
      ? findPricesAndBids(
          market,
          simulator,
          start as BiddingPoint & Hints,
          stopping,
          this.gainTolerance,
        )
      : findPrices(market, simulator, start, stopping);
  }

  root(start: Float64Array, { bids, ...hints }: Hints & { bids?: Float64Array } = {}): Root {
    return this.search({ ...this.evaluate(start, bids), ...hints });
  }

  /** Whether noise in the draws could explain a failure, and there is room for four times as many. */
  private wantsMoreDraws(
    { gain, netGain }: Pick<Audit, "gain" | "netGain">,
    residual: number,
    isRetry: boolean,
  ): boolean {
    const { draws, maxDraws = 16 * draws } = this.settings;
    // Errors from few draws are themselves unsure, so a large gain too gets one more try.
    const mostGain = Math.min(isRetry ? NARROW_GAIN : Infinity, 0.8 * gain);
    const isNarrow = netGain < mostGain && residual < NARROW_RESIDUAL;
    const longest = longestGroup(this.market.demand.lists.start);
    const fits = 8 * this.simulator.drawCount * longest < MAX_DRAWN_ROWS;
    return !this.exact && isNarrow && 4 * draws <= maxDraws && fits;
  }

  /** Whether the market's own prices, which meet the first-order conditions, fail for want of draws. */
  isShortOfDraws(): boolean {
    if (this.exact) return false;
    const { root, found, passes } = this.attempt(this.root(this.market.prices));
    return !passes && this.wantsMoreDraws(found, root.residual, false);
  }

  /** Certifies a root, with repairs. If noise in the draws could explain a failure, it tries more draws. */
  certify(first: Root, isRetry = false): Equilibrium {
    const result = this.repair(first);
    const { converged, residual, certificate, repairs } = result.diagnostics;
    const isKnown = isRetry || Boolean(result.root.isCycling);
    if (converged || !this.wantsMoreDraws(certificate, residual, isKnown)) return result;
    const { draws, maxDraws = 16 * draws } = this.settings;
    const finer = new Solver(this.market, { ...this.settings, draws: 4 * draws, maxDraws });
    finer.reached = this.reached;
    const { prices, bids, curvature } = result.root;
    finer.simulator.drawAt(choicesOf(prices, bids));
    const { root, diagnostics } = finer.certify(finer.root(prices, { bids, curvature }), true);
    this.finerEvaluations += 4 * finer.evaluations;
    return {
      root,
      diagnostics: {
        ...diagnostics,
        evaluations: this.evaluations,
        repairs: repairs + diagnostics.repairs,
      },
    };
  }

  /**
   * While sellers would gain, it moves them and solves again. If that never ends
   * in an equilibrium, the first root stands, since it is the one nearest the start.
   */
  private repair(first: Root): Equilibrium {
    const { maxRepairs = this.exact ? 12 : 3 } = this.settings;
    const attempts = [this.attempt(first)];
    const isRepeat = (root: Root): boolean => this.isAmong(root, attempts);
    let best = attempts[0];
    let repairs = 0;
    for (let last = best; repairs < maxRepairs && !last.passes && !last.root.isCycling;) {
      repairs++;
      const { betterPrices, betterBids } = last.found;
      let root = this.root(betterPrices, {
        bids: betterBids,
        jumpCounts: last.root.jumpCounts,
        isNearPeak: true,
      });
      // Sellers who all move at once can undo each other's gains. Then the keenest moves alone.
      if (this.exact && isRepeat(root)) {
        const alone = last.found.prices;
        if (largestChange(alone, betterPrices) > 0) root = this.root(alone, { isNearPeak: true });
      }
      // Simulated passes are dear, so there a repair goes on only while it is getting somewhere.
      if (isRepeat(root) || !(this.exact || root.found)) break;
      const before = last.found.netGain;
      attempts.push((last = this.attempt(root)));
      // Under paid rank, one seller's jump often gives another a gain as large.
      const isStuck = !this.market.bidding && last.found.netGain > before / 2;
      if (!this.exact && isStuck && !last.passes) break;
      if (root.found && (last.passes || !best.root.found)) best = last;
    }
    const { root, found, passes, fringe } = best;
    const { lower, upper } = this.market;
    const status = !root.found ? "not-converged" : passes ? "solved" : "not-equilibrium";
    const onBound = (price: number, j: number): boolean =>
      lower[j] < upper[j] && (price === lower[j] || price === upper[j]);
    return {
      root,
      diagnostics: {
        status,
        converged: status === "solved",
        residual: root.residual,
        certificate: {
          gain: found.gain,
          netGain: found.netGain,
          product: this.market.products[found.mover],
          price: found.prices[found.mover],
          prices: found.prices,
          ...(found.bids && { bids: found.bids }),
        },
        evaluations: this.evaluations,
        repairs,
        atBound: root.prices.filter(onBound).length,
        ...fringe,
      },
    };
  }

  /** A root, what the certificate finds there, and whether all who would gain are in the fringe. */
  private attempt(root: Root): { root: Root; found: Audit; passes: boolean; fringe: Fringe } {
    const { market, stopping } = this;
    const found = this.audit(root);
    const residual = Math.max(root.residual, stopping.noiseFloor);
    const fringe = market.fringe > 0 ? findFringe(market, root, residual, found.offers) : undefined;
    const passes = found.netGain <= this.gainTolerance || fringe !== undefined;
    return { root, found, passes, fringe: fringe ?? NO_FRINGE };
  }

  /** Whether a root is one of those known, as far as the residual can tell. */
  isAmong(choices: Choices, known: { root: Root }[]): boolean {
    return known.some(({ root }) => largestMove(root, choices) < this.nearness);
  }

  private get nearness(): number {
    return Math.max(1e-5, 3 * this.stopping.noiseFloor);
  }

  get evaluations(): number {
    return this.simulator.evaluations + (this.fresh?.evaluations ?? 0) + this.finerEvaluations;
  }

  audit(point: Point): Audit {
    const { prices, responses } = point;
    if (isProvenBest(this.market, point, this.gainTolerance))
      return { gain: 0, netGain: 0, mover: 0, prices, betterPrices: prices, offers: [] };
    const reached = this.reached.filter((other) => largestChange(prices, other) >= this.nearness);
    const rules = {
      gainTolerance: this.gainTolerance,
      gridPoints: this.settings.gridPoints,
      reached,
    };
    if (this.exact) return audit(this.market, this.simulator, prices, rules, responses);
    this.fresh ??= new Simulator(this.market, this.settings, "certify");
    this.fresh.bids = point.bids;
    return audit(atBids(this.market, point.bids), this.fresh, prices, rules);
  }
}
