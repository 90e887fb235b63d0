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
import { batchSize } from "../ranking/lottery";
import { RankedLists, type Placer } from "../ranking/ranked-lists";
import { cellFolder, CONTRASTS, cutCells, type Cell } from "./cells";
import { requireOutcomes, requireQuantities, requireResponses } from "./guards";
import { emptyResponses, listFolder, type MarketResponses } from "./responses";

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

const OUTCOMES = ["quantity", "choiceUtility", "searchCost"] as const;

/** Whether demand is known without simulation. */
export function isExact({ demand, ranker }: CheckedMarket): boolean {
  return !demand.isSimulated && !(demand.usesRank && ranker?.slotCoefficients);
}

export function addEvidence(total: Evidence | undefined, part: Evidence): Evidence {
  const sum = part.slice();
  for (let index = 0; total && index < sum.length; index++) sum[index] += total[index];
  return sum;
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
  private isSteep?: boolean;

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
    this.draws = isExact(market)
      ? 1
      : Math.max(2, Math.ceil((draws * market.drawFactor) / this.listCount));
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
    const cuts = cutCells(this.draws, this.listCount);
    const cells = cuts.map(empty);
    const contrasts = Array.from({ length: cuts.length > 1 ? CONTRASTS : 0 }, empty);
    const totals = { ...empty(), contrasts };
    const shares = cuts.map(({ drawCount }) => drawCount / this.draws);
    const [foldQuantity, foldUtility, foldCost] = OUTCOMES.map((key) =>
      cellFolder(
        cells.map((cell) => cell[key]),
        shares,
        totals[key],
        contrasts.map((contrast) => contrast[key]),
      ),
    );
    const { start, product } = this.lists;
    this.ranked?.rank(prices);
    for (let list = 0; list < this.listCount; list++) {
      for (let cell = 0; cell < cuts.length; cell++)
        this.consumers.addOutcomes(this.batch(prices, list, cuts[cell]), cells[cell]);
      for (let row = start[list]; row < start[list + 1]; row++) foldQuantity(list, product[row]);
      foldUtility(list, list);
      foldCost(list, list);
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
      const batch = this.batch(prices, list, { firstDraw: 0, drawCount: this.draws });
      if (this.consumers.addQuantities) this.consumers.addQuantities(batch, totals.quantity);
      else this.consumers.addOutcomes(batch, totals);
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
    const { ranked, draws, consumers } = this;
    const cuts =
      totals.contrasts.length > 0
        ? cutCells(draws, this.listCount)
        : [{ firstDraw: 0, drawCount: draws }];
    const cells = cuts.map(({ firstDraw, drawCount }) => {
      const { own, cross } = empty();
      const [weightSum, slopeSum] = [0, 1].map(() => new Float64Array(this.longest));
      return { firstDraw, drawCount, own, cross, weightSum, slopeSum };
    });
    const isSteep = (this.isSteep ??= ranked?.isSteepAt(this.market.prices));
    ranked?.rank(prices, true);
    const moved = ranked?.scores(moves.prices);
    const addList = (list: number, place?: Placer): void => {
      const length = this.lengthOf(list);
      const size = place ? batchSize(length) : draws;
      for (const { firstDraw: first, drawCount: count, own, cross, weightSum, slopeSum } of cells) {
        for (let firstDraw = first; firstDraw < first + count; firstDraw += size) {
          const drawCount = Math.min(size, first + count - firstDraw);
          const placed = place?.(firstDraw, drawCount);
          for (let row = 0; placed && row < length; row++) {
            weightSum[row] += placed.weightSum[row];
            slopeSum[row] += placed.slopeSum[row];
          }
          const placements = placed && { weight: placed.weight, slope: placed.slope, isSteep };
          consumers.addResponses(
            this.batch(prices, list, { firstDraw, drawCount }),
            { prices: moves.prices, pairs: moves.pairs, placements },
            own,
            moves.pairs && cross,
          );
        }
      }
    };
    const fold = listFolder(cells, this.lists, pairs, totals);
    for (let list = 0; list < this.listCount; list++) {
      if (ranked && moved) ranked.place(list, moved, (place) => addList(list, place));
      else addList(list);
      fold(list);
    }
  }

  private lengthOf(list: number): number {
    return this.lists.start[list + 1] - this.lists.start[list];
  }

  private batch(prices: Float64Array, list: number, { firstDraw, drawCount }: Cell): Batch {
    const length = this.lengthOf(list);
    const rankings =
      this.ranked?.rankings(list, firstDraw, drawCount) ??
      (this.unranked[length] ??= new Int32Array(length * this.draws).map((_, at) => at % length));
    return { list, firstDraw, drawCount, prices, rankings };
  }
}
