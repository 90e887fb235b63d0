import type {
  Batch,
  ConsumerDraws,
  Consumers,
  Evidence,
  Lists,
  Moves,
  Outcomes,
} from "@twosided/core-math";
import { longestGroup } from "@twosided/core-math/internal";
import { requireRoomFor } from "../inputs";
import type { CheckedMarket, Pairs } from "../checked-market";
import { RankedLists } from "../ranking/ranked-lists";
import { contrastOf, CONTRASTS, cutCells, departureScale, type Cell } from "./cells";
import { requireOutcomes, requireQuantities, requireResponses } from "./guards";
import { emptyResponses, foldList, type MarketResponses } from "./responses";

export type Beliefs = ConsumerDraws["beliefs"];

export interface Sampling {
  /** For the whole market. */
  draws: number;
  seed: number;
  beliefs?: Beliefs;
}

export interface MarketOutcomes extends Outcomes {
  /** Empty if there is no simulation error. */
  contrasts: Outcomes[];
}

export interface ResponseRequest {
  movedPrices?: Float64Array;
  /** By default, the products of the mover's firm. */
  pairs?: Pairs;
  withError?: boolean;
}

/** Placements in one batch: with their slopes they fill 320 kB, which stays in the cache. */
const BATCH_PLACEMENTS = 20_000;

/** Whether demand is known without simulation. */
export function isExact({ demand, ranker }: CheckedMarket): boolean {
  return !demand.isSimulated && !(demand.usesRank && ranker?.slotCoefficients);
}

export function addEvidence(total: Evidence | undefined, part: Evidence): Evidence {
  return total ? total.map((value, index) => value + part[index]) : part.slice();
}

/** A market's expected demand under its ranker, from draws that are the same at every price. */
export class Simulator {
  /** Passes over the draws for responses, which are the cost of solving. */
  evaluations = 0;
  private readonly lists: Lists;
  private readonly listCount: number;
  private readonly draws: number;
  private readonly longest: number;
  private readonly consumers: Consumers;
  private readonly ranked?: RankedLists;
  private readonly unranked: Int32Array[] = [];
  private placements?: NonNullable<Moves["placements"]>;

  /** @param purpose labels the random stream: another purpose gets fresh draws */
  constructor(
    private readonly market: CheckedMarket,
    { draws, seed, beliefs }: Sampling,
    purpose: "solve" | "certify" | "report",
  ) {
    const { demand, ranker } = market;
    this.lists = demand.lists;
    this.listCount = this.lists.start.length - 1;
    this.longest = longestGroup(this.lists.start);
    this.draws = isExact(market) ? 1 : Math.max(2, Math.ceil(draws / this.listCount));
    requireRoomFor(`Market ${JSON.stringify(market.id)}`, this.draws, this.lists);
    const drawn = { draws: this.draws, seed, stream: `${purpose}/${market.id}` };
    this.consumers = demand.drawConsumers({ ...drawn, ...(beliefs && { beliefs }) });
    if (demand.usesRank && ranker) this.ranked = new RankedLists(market, this.lists, ranker, drawn);
    if (purpose === "solve") this.drawAt();
  }

  /** The rankings that it draws, over all lists; 0 if the order is certain. */
  get drawnRankings(): number {
    return this.ranked && this.market.ranker?.slotCoefficients ? this.draws * this.listCount : 0;
  }

  /** The prices at which the last responses' rankings were drawn. */
  get drawnAt(): Float64Array | undefined {
    return this.ranked?.drawnAt;
  }

  /** Takes up another search's rankings, or by default those of the market's own prices. */
  drawAt(prices?: Float64Array): void {
    this.ranked?.anchor(prices ?? this.market.drawnAt ?? this.market.prices);
  }

  /** Quantities and slopes, with each product in turn moved alone to its entry of `movedPrices`. */
  responses(prices: Float64Array, request: ResponseRequest = {}): MarketResponses {
    const { movedPrices = prices, pairs = this.market.siblings, withError = false } = request;
    const empty = (): MarketResponses => emptyResponses(prices.length, pairs.product.length);
    const totals = empty();
    const moves = { prices: movedPrices, pairs: pairs.product.length > 0 ? pairs : undefined };
    const needsCells = withError && this.draws > 1;
    this.evaluations++;
    if (needsCells) totals.contrasts = Array.from({ length: CONTRASTS }, empty);
    if (this.ranked || needsCells) this.addByCell(prices, moves, pairs, totals, empty);
    else {
      for (let list = 0; list < this.listCount; list++) {
        const batch = this.batch(prices, list, { firstDraw: 0, drawCount: this.draws });
        this.consumers.addResponses(batch, moves, totals.own, moves.pairs && totals.cross);
      }
    }
    requireResponses(this.market, totals, movedPrices, pairs);
    return totals;
  }

  /** Expected totals. Consumers' totals are by list, and their contrasts are too. */
  outcomes(prices: Float64Array): MarketOutcomes {
    const empty = (): Outcomes => ({
      quantity: new Float64Array(prices.length),
      choiceUtility: new Float64Array(this.listCount),
      searchCost: new Float64Array(this.listCount),
    });
    const cells = cutCells(this.draws, this.listCount).map((cell) => ({ ...cell, ...empty() }));
    const contrasts = Array.from({ length: cells.length > 1 ? CONTRASTS : 0 }, empty);
    const totals = { ...empty(), contrasts };
    const scale = departureScale(cells.length);
    const fold = (list: number, key: keyof Outcomes, entry: number): void => {
      const total = cells.reduce((added, cell) => added + cell[key][entry], 0);
      totals[key][entry] += total;
      cells.forEach((cell, index) => {
        const departure = cell[key][entry] - (total * cell.drawCount) / this.draws;
        if (cells.length > 1)
          contrasts[contrastOf(list, index, cells.length)][key][entry] += scale * departure;
        cell[key][entry] = 0;
      });
    };
    this.ranked?.rank(prices);
    for (let list = 0; list < this.listCount; list++) {
      for (const cell of cells) this.consumers.addOutcomes(this.batch(prices, list, cell), cell);
      for (const product of this.productsOf(list)) fold(list, "quantity", product);
      fold(list, "choiceUtility", list);
      fold(list, "searchCost", list);
    }
    requireOutcomes(this.market, totals, prices);
    return totals;
  }

  /** Expected sales alone, in a cheap pass. They may be negative, as linear demand's are beyond its choke price. */
  quantities(prices: Float64Array): Float64Array {
    const unused = new Float64Array(this.listCount);
    const totals = {
      quantity: new Float64Array(prices.length),
      choiceUtility: unused,
      searchCost: unused,
    };
    this.ranked?.rank(prices);
    for (let list = 0; list < this.listCount; list++) {
      this.consumers.addOutcomes(
        this.batch(prices, list, { firstDraw: 0, drawCount: this.draws }),
        totals,
      );
    }
    requireQuantities(this.market, totals.quantity, prices, -Infinity);
    return totals.quantity;
  }

  /** What these lists teach about slots, if consumers hold beliefs about them. */
  evidence(prices: Float64Array): Evidence | undefined {
    let total: Evidence | undefined;
    if (!this.consumers.evidence) return total;
    this.ranked?.rank(prices);
    for (let list = 0; list < this.listCount; list++) {
      const batch = this.batch(prices, list, { firstDraw: 0, drawCount: this.draws });
      total = addEvidence(total, this.consumers.evidence(batch));
    }
    return total;
  }

  private addByCell(
    prices: Float64Array,
    moves: Moves,
    pairs: Pairs,
    totals: MarketResponses,
    empty: () => MarketResponses,
  ): void {
    const cuts =
      totals.contrasts.length > 0
        ? cutCells(this.draws, this.listCount)
        : [{ firstDraw: 0, drawCount: this.draws }];
    const cells = cuts.map((cell) => ({
      ...cell,
      ...empty(),
      weightSum: new Float64Array(this.longest),
      slopeSum: new Float64Array(this.longest),
    }));
    this.ranked?.rank(prices, true);
    const moved = this.ranked?.scores(moves.prices);
    const batchSize = Math.min(this.draws, Math.ceil(BATCH_PLACEMENTS / this.longest ** 2));
    const size = moved ? batchSize * this.longest ** 2 : 0;
    this.placements ??= {
      weight: new Float64Array(size),
      slope: new Float64Array(size),
      isSteep: this.ranked?.isSteepAt(this.market.prices),
    };
    const { weight, slope } = this.placements;
    const placed = moved ? { ...moves, placements: this.placements } : moves;
    for (let list = 0; list < this.listCount; list++) {
      const place = moved && this.ranked?.placer(list, moved);
      for (const { firstDraw: first, drawCount: count, own, cross, weightSum, slopeSum } of cells) {
        for (let firstDraw = first; firstDraw < first + count; firstDraw += batchSize) {
          const drawCount = Math.min(batchSize, first + count - firstDraw);
          place?.(firstDraw, drawCount, { weight, slope, weightSum, slopeSum });
          const batch = this.batch(prices, list, { firstDraw, drawCount });
          this.consumers.addResponses(batch, placed, own, moves.pairs && cross);
        }
      }
      foldList(cells, list, this.productsOf(list), pairs, totals);
    }
  }

  private productsOf(list: number): Int32Array {
    return this.lists.product.subarray(this.lists.start[list], this.lists.start[list + 1]);
  }

  private batch(prices: Float64Array, list: number, { firstDraw, drawCount }: Cell): Batch {
    const length = this.lists.start[list + 1] - this.lists.start[list];
    const rankings =
      this.ranked?.rankings(list, firstDraw, drawCount) ??
      (this.unranked[length] ??= new Int32Array(length * this.draws).map((_, at) => at % length));
    return { list, firstDraw, drawCount, prices, rankings };
  }
}
