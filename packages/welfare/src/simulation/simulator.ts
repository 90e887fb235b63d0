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
import { MAX_DRAWN_ROWS, requireRoomFor } from "../inputs";
import { biddingRanker, choicesOf } from "../bidding/paid-rank";
import type { CheckedMarket, Pairs } from "../checked-market";
import { batchSize } from "../ranking/lottery";
import { RankedLists, type Placer } from "../ranking/ranked-lists";
import { allotDoublings, fewestShowings, MOST_GROWTH } from "./allotment";
import { cellFolder, CONTRASTS, cutCells, type Cell } from "./cells";
import { requireOutcomes, requireQuantities, requireResponses } from "./guards";
import { emptyResponses, listFolder, type CellResponses, type MarketResponses } from "./responses";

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
  movedBids?: Float64Array;
  /** Takes each `rankSlope` in the mover's bid, and not in its price. */
  isInBid?: boolean;
  /** By default, the products of the mover's firm. */
  pairs?: Pairs;
  withError?: boolean;
}

/** The derivatives of quantities in each mover's bid: its own, and its siblings' by pair. */
export type BidSlopes = Record<"own" | "cross", Float64Array>;

/** The lists that have one number of draws, and the consumers who see them. */
interface Tier {
  lists: number[];
  draws: number;
  consumers: Consumers;
  /** The fewest lists that show any one of their products. */
  showings: number;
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
  /** Under paid rank: the bids at which lists are ranked. */
  bids?: Float64Array;
  private readonly lists: Lists;
  private readonly listCount: number;
  /** For each list, unless it shows a product that few others do. */
  private readonly draws: number;
  private readonly longest: number;
  private readonly tiers: Tier[];
  private readonly ranked?: RankedLists;
  private readonly unranked: Int32Array[] = [];
  private isSteep?: boolean;

  /** @param purpose labels the random stream: another purpose gets fresh draws */
  constructor(
    private readonly market: CheckedMarket,
    { draws, seed, beliefs }: Sampling,
    purpose: "solve" | "certify" | "report",
  ) {
    const { demand, ranker, bidding } = market;
    this.bids = bidding?.bids;
    this.lists = demand.lists;
    this.listCount = this.lists.start.length - 1;
    this.longest = longestGroup(this.lists.start);
    this.draws = isExact(market)
      ? 1
      : Math.max(2, Math.ceil((draws * market.drawFactor) / this.listCount));
    requireRoomFor(`Market ${JSON.stringify(market.id)}`, this.draws, this.lists);
    const stream = `${purpose}/${market.id}`;
    const fewest = fewestShowings(this.lists);
    const room = MAX_DRAWN_ROWS / (this.drawCount * this.longest);
    // Totals are sums over products, so they need no product to be exact.
    const isEven = isExact(market) || purpose === "report" || room < 1;
    const doublings = allotDoublings(fewest, isEven ? 1 : Math.min(MOST_GROWTH, room));
    const tiers = new Map<number, Tier>();
    doublings.forEach((times, list) => {
      const tier = tiers.get(times) ?? {
        lists: [],
        draws: this.draws << times,
        showings: Infinity,
        consumers: demand.drawConsumers({
          draws: this.draws << times,
          seed,
          stream: times > 0 ? `${stream}/${times}` : stream,
          ...(beliefs && { beliefs }),
        }),
      };
      tier.lists.push(list);
      tier.showings = Math.min(tier.showings, fewest[list]);
      tiers.set(times, tier);
    });
    this.tiers = [...tiers.values()];
    if (demand.usesRank && ranker) {
      const drawn = { draws: doublings.map((times) => this.draws << times), seed, stream };
      const scorer = bidding ? biddingRanker(this.lists, ranker, bidding.strength) : ranker;
      this.ranked = new RankedLists(market, this.lists, scorer, drawn);
    }
    if (purpose === "solve") this.drawAt();
  }

  /** Its draws over all lists, before any are doubled. */
  get drawCount(): number {
    return this.draws * this.listCount;
  }

  /** The same, or 0 if the order is certain. */
  get drawnRankings(): number {
    return this.ranked && this.market.ranker?.slotCoefficients ? this.drawCount : 0;
  }

  /** The prices, followed by any bids, at which the last responses' rankings were drawn. */
  get drawnAt(): Float64Array | undefined {
    return this.ranked?.drawnAt;
  }

  /** Takes up another search's rankings, or by default those of the market's own prices. */
  drawAt(choices?: Float64Array): void {
    this.ranked?.anchor(choices ?? this.market.drawnAt ?? this.firstChoices);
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
    if (this.ranked || needsCells) this.addByCell(prices, moves, request, totals, empty);
    else {
      this.forEachList(prices, (consumers, batch) =>
        consumers.addResponses(batch, moves, totals.own, moves.pairs && totals.cross),
      );
    }
    requireResponses(this.market, totals, movedPrices, pairs);
    return totals;
  }

  /**
   * A bid and a price both move rank through the score. So if each product's score has one slope in price, in
   * all its lists, the slopes in bids are a multiple of those through rank. Otherwise they take a pass.
   * @param known the responses to this request
   */
  bidSlopes(
    prices: Float64Array,
    known: MarketResponses,
    request: ResponseRequest = {},
  ): BidSlopes {
    const { movedPrices = prices, movedBids = this.bids } = request;
    const { bidding, siblings } = this.market;
    const slopes = this.ranked?.sharedSlopes(choicesOf(movedPrices, movedBids));
    if (!slopes || !bidding) {
      const { own, cross } = this.responses(prices, { ...request, isInBid: true });
      return { own: own.rankSlope, cross: cross.rankSlope };
    }
    const own = known.own.rankSlope.slice();
    const cross = known.cross.rankSlope.slice();
    slopes.forEach((slope, j) => {
      own[j] *= bidding.strength / slope;
      for (let pair = siblings.start[j]; pair < siblings.start[j + 1]; pair++)
        cross[pair] *= bidding.strength / slope;
    });
    return { own, cross };
  }

  /** Expected totals. Consumers' totals are by list, and their contrasts are too. */
  outcomes(prices: Float64Array): MarketOutcomes {
    const empty = (): Outcomes => ({
      quantity: new Float64Array(prices.length),
      choiceUtility: new Float64Array(this.listCount),
      searchCost: new Float64Array(this.listCount),
    });
    const contrasts = Array.from({ length: this.draws > 1 ? CONTRASTS : 0 }, empty);
    const totals = { ...empty(), contrasts };
    const { start, product } = this.lists;
    this.ranked?.rank(choicesOf(prices, this.bids));
    for (const { lists, draws, consumers } of this.tiers) {
      const cuts = cutCells(draws, this.listCount);
      const cells = cuts.map(empty);
      const shares = cuts.map(({ drawCount }) => drawCount / draws);
      const [foldQuantity, foldUtility, foldCost] = OUTCOMES.map((key) =>
        cellFolder(
          cells.map((cell) => cell[key]),
          shares,
          totals[key],
          contrasts.map((contrast) => contrast[key]),
        ),
      );
      for (const list of lists) {
        for (let cell = 0; cell < cuts.length; cell++)
          consumers.addOutcomes(this.batch(prices, list, cuts[cell]), cells[cell]);
        for (let row = start[list]; row < start[list + 1]; row++) foldQuantity(list, product[row]);
        foldUtility(list, list);
        foldCost(list, list);
      }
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
    this.ranked?.rank(choicesOf(prices, this.bids));
    this.forEachList(prices, (consumers, batch) => {
      if (consumers.addQuantities) consumers.addQuantities(batch, totals.quantity);
      else consumers.addOutcomes(batch, totals);
    });
    requireQuantities(this.market, totals.quantity, prices, -Infinity);
    return totals.quantity;
  }

  /** What these lists teach about slots, if consumers hold beliefs about them. */
  evidence(prices: Float64Array): Evidence | undefined {
    let total: Evidence | undefined;
    if (!this.tiers[0]?.consumers.evidence) return total;
    this.ranked?.rank(choicesOf(prices, this.bids));
    this.forEachList(prices, (consumers, batch) => {
      if (consumers.evidence) total = addEvidence(total, consumers.evidence(batch));
    });
    return total;
  }

  private get firstChoices(): Float64Array {
    return choicesOf(this.market.prices, this.market.bidding?.bids);
  }

  /** Gives each list's draws as one batch. */
  private forEachList(
    prices: Float64Array,
    use: (consumers: Consumers, batch: Batch) => void,
  ): void {
    for (const { lists, draws, consumers } of this.tiers) {
      for (const list of lists)
        use(consumers, this.batch(prices, list, { firstDraw: 0, drawCount: draws }));
    }
  }

  private addByCell(
    prices: Float64Array,
    moves: Moves,
    { pairs = this.market.siblings, movedBids = this.bids, isInBid }: ResponseRequest,
    totals: MarketResponses,
    empty: () => MarketResponses,
  ): void {
    const { ranked } = this;
    const isSteep = (this.isSteep ??= ranked?.isSteepAt(this.firstChoices));
    ranked?.rank(choicesOf(prices, this.bids), true);
    let moved = ranked?.scores(choicesOf(moves.prices, movedBids));
    const strength = this.market.bidding?.strength ?? 0;
    if (moved && isInBid) moved = { score: moved.score, slope: moved.slope.map(() => strength) };
    const addList = (
      { draws, consumers }: Tier,
      cells: (Cell & CellResponses)[],
      list: number,
      place?: Placer,
    ): void => {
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
    for (const tier of this.tiers) {
      const cuts =
        totals.contrasts.length > 0
          ? cutCells(tier.draws, this.listCount, tier.showings)
          : [{ firstDraw: 0, drawCount: tier.draws }];
      const cells = cuts.map(({ firstDraw, drawCount }) => {
        const { own, cross } = empty();
        const [weightSum, slopeSum] = [0, 1].map(() => new Float64Array(this.longest));
        return { firstDraw, drawCount, own, cross, weightSum, slopeSum };
      });
      const fold = listFolder(cells, this.lists, pairs, totals);
      for (const list of tier.lists) {
        if (ranked && moved)
          ranked.place(list, moved, (place) => addList(tier, cells, list, place));
        else addList(tier, cells, list);
        fold(list);
      }
    }
  }

  private lengthOf(list: number): number {
    return this.lists.start[list + 1] - this.lists.start[list];
  }

  private batch(prices: Float64Array, list: number, { firstDraw, drawCount }: Cell): Batch {
    const length = this.lengthOf(list);
    if (!this.ranked && !(this.unranked[length]?.length >= length * drawCount))
      this.unranked[length] = new Int32Array(length * drawCount).map((_, at) => at % length);
    const rankings = this.ranked?.rankings(list, firstDraw, drawCount) ?? this.unranked[length];
    return { list, firstDraw, drawCount, prices, rankings };
  }
}
