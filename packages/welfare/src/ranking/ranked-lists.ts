import { median, Random, type Lists, type Ranker, type Scores } from "@twosided/core-math";
import { longestGroup } from "@twosided/core-math/internal";
import { marketError, productError, type Names } from "../inputs";
import { sameValues } from "../vectors";
import { Anchors } from "./anchors";
import {
  describeLottery,
  drawClocks,
  likelihoodRatios,
  race,
  sortRows,
  tabulate,
  type Lottery,
} from "./lottery";
import { placeMovers, placeSorted, type DrawnRankings, type Placements } from "./placements";

export interface RankingDraws {
  /** For each list. */
  draws: number;
  seed: number;
  stream: string;
}

/** Fills the placements for some of a list's draws. */
export type Placer = (firstDraw: number, drawCount: number, placements: Placements) => void;

/** Above this elasticity of a typical row's odds of a slot, a ranker is steep. */
const STEEP = 6;

/** Rankings of every list, from fixed random numbers, at the prices last given to `rank`. */
export class RankedLists {
  private readonly clocks: Float32Array;
  private readonly drawn: DrawnRankings;
  private readonly table: Float64Array;
  private readonly movedTable: Float64Array;
  private readonly draws: number;
  /** By list: whether its rankings are those of the current prices. */
  private readonly isCurrent: Uint8Array;
  private tabulated?: { list: number; lottery: Lottery };
  private prices?: Float64Array;
  private anchors?: Anchors;
  /** The scores that draw the current rankings, if they are not the current scores. */
  private drawing?: Float64Array;
  private isReweighted = false;
  /** By list: each draw's importance weight. */
  private ratios: Float64Array[] = [];
  private current: Scores = { score: new Float64Array(0), slope: new Float64Array(0) };

  constructor(
    private readonly names: Names,
    private readonly lists: Lists,
    private readonly ranker: Ranker,
    { draws, seed, stream }: RankingDraws,
  ) {
    const { slotCoefficients } = ranker;
    if (
      slotCoefficients !== null &&
      !(slotCoefficients?.length > 0 && slotCoefficients.every(Number.isFinite))
    ) {
      throw marketError(
        names.id,
        `the ranker's "slotCoefficients" must be finite numbers, or null`,
      );
    }
    const size = lists.product.length * draws;
    const randomSize = slotCoefficients ? size : 0;
    this.draws = draws;
    this.clocks = drawClocks(Random.fromSeed(seed, "rankings", stream), randomSize);
    this.drawn = {
      rankings: new Int32Array(size),
      tails: new Float64Array(randomSize),
      totals: new Float64Array(randomSize),
    };
    this.table = new Float64Array(longestGroup(lists.start) ** 2);
    this.movedTable = this.table.slice();
    this.isCurrent = new Uint8Array(lists.start.length - 1);
  }

  /** The ranker's scores, checked and copied. */
  scores(prices: Float64Array): Scores {
    if (sameValues(prices, this.prices)) return this.current;
    const { score, slope } = this.ranker.scores(prices);
    const { product } = this.lists;
    if (score?.length !== product.length || slope?.length !== product.length) {
      const problem = `the ranker must give a score and a slope for each of ${product.length} rows`;
      throw marketError(this.names.id, problem);
    }
    for (let row = 0; row < product.length; row++) {
      if (Number.isFinite(score[row] + slope[row])) continue;
      const problem = `at price ${prices[product[row]]}, the ranker gave the score ${score[row]} with slope ${slope[row]}`;
      throw productError(this.names, product[row], problem);
    }
    return { score: new Float64Array(score), slope: new Float64Array(slope) };
  }

  /** @param mayReweight whether only placements are wanted, which can carry importance weights */
  rank(prices: Float64Array, mayReweight = false): void {
    if (sameValues(prices, this.prices) && mayReweight === this.isReweighted) return;
    this.current = this.scores(prices);
    this.prices = prices.slice();
    this.isReweighted = mayReweight;
    this.tabulated = this.drawing = undefined;
    this.ratios = [];
    this.isCurrent.fill(0);
    if (!mayReweight || !this.anchors) return;
    this.anchors.follow(prices, this.current.score);
    if (!sameValues(this.anchors.score, this.current.score)) this.drawing = this.anchors.score;
  }

  /** Keeps the rankings of these prices for as long as prices stay near them. */
  anchor(prices: Float64Array): void {
    const { slotCoefficients } = this.ranker;
    if (!slotCoefficients) return;
    this.anchors = new Anchors(this.lists, slotCoefficients, prices, this.scores(prices).score);
    this.prices = undefined;
  }

  isSteepAt(prices: Float64Array): boolean {
    const { product } = this.lists;
    const sharpness = Math.max(0, ...(this.ranker.slotCoefficients ?? []).map(Math.abs));
    const { slope } = this.scores(prices);
    return (
      sharpness * median(slope.map((rate, row) => Math.abs(rate) * prices[product[row]])) > STEEP
    );
  }

  get drawnAt(): Float64Array | undefined {
    return this.anchors?.prices;
  }

  /** As in `Batch.rankings`. */
  rankings(list: number, firstDraw = 0, drawCount = this.draws): Int32Array {
    if (!this.isCurrent[list]) this.draw(list);
    return this.slice(this.drawn.rankings, list, firstDraw, drawCount);
  }

  /** Prepares one list's placements. The result serves until another list is asked for. */
  placer(list: number, moved: Scores): Placer {
    if (!this.isCurrent[list]) this.draw(list);
    const movedScore = this.rows(moved.score, list);
    if (!this.ranker.slotCoefficients) {
      const score = this.rows(this.current.score, list);
      return (_, drawCount, placements) => placeSorted(score, movedScore, drawCount, placements);
    }
    const lottery = this.lottery(list, this.ranker.slotCoefficients);
    const { table } = this;
    const scoreSlope = this.rows(moved.slope, list);
    const movedTable = moved === this.current ? table : this.movedTable;
    if (movedTable !== table) tabulate(lottery, movedScore, movedTable);
    return (firstDraw, drawCount, placements) => {
      const drawn = {
        rankings: this.slice(this.drawn.rankings, list, firstDraw, drawCount),
        tails: this.slice(this.drawn.tails, list, firstDraw, drawCount),
        totals: this.slice(this.drawn.totals, list, firstDraw, drawCount),
        ratios: this.ratios[list]?.subarray(firstDraw),
      };
      if (movedTable !== table && drawn.totals.includes(0)) {
        const unused = { weightSum: scoreSlope.slice(), slopeSum: scoreSlope.slice() };
        const unmoved = { table, movedTable: table, scoreSlope };
        placeMovers(lottery, unmoved, drawn, { ...placements, ...unused });
      }
      placeMovers(lottery, { table, movedTable, scoreSlope }, drawn, placements);
    };
  }

  private draw(list: number): void {
    const rankings = this.slice(this.drawn.rankings, list);
    if (this.ranker.slotCoefficients) {
      const { length } = this.lottery(list, this.ranker.slotCoefficients);
      const tails = this.slice(this.drawn.tails, list);
      const drawing = this.drawing ? this.movedTable : this.table;
      if (this.drawing) {
        const score = this.rows(this.drawing, list);
        tabulate(describeLottery(this.ranker.slotCoefficients, score), score, drawing);
      }
      race(length, drawing, this.slice(this.clocks, list), rankings, tails);
      if (this.drawing)
        this.ratios[list] = likelihoodRatios(
          length,
          { drawing, table: this.table },
          rankings,
          tails,
        );
      this.slice(this.drawn.totals, list).fill(0);
    } else {
      const order = sortRows(this.rows(this.current.score, list));
      for (let draw = 0; draw < this.draws; draw++) rankings.set(order, draw * order.length);
    }
    this.isCurrent[list] = 1;
  }

  /** Leaves the list's rates in `table`. */
  private lottery(list: number, slotCoefficients: Float64Array): Lottery {
    if (this.tabulated?.list !== list) {
      const score = this.rows(this.current.score, list);
      this.tabulated = { list, lottery: describeLottery(slotCoefficients, score) };
      tabulate(this.tabulated.lottery, score, this.table);
    }
    return this.tabulated.lottery;
  }

  private rows(values: Float64Array, list: number): Float64Array {
    return values.subarray(this.lists.start[list], this.lists.start[list + 1]);
  }

  private slice<Values extends Int32Array | Float32Array | Float64Array>(
    values: Values,
    list: number,
    firstDraw = 0,
    drawCount = this.draws,
  ): Values {
    const { start } = this.lists;
    const length = start[list + 1] - start[list];
    const first = start[list] * this.draws + firstDraw * length;
    return values.subarray(first, first + drawCount * length) as Values;
  }
}
