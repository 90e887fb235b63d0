import { median, Random, type Lists, type Ranker, type Scores } from "@twosided/core-math";
import { marketError, productError, type Names } from "../inputs";
import { sameValues } from "../vectors";
import { Anchors } from "./anchors";
import { batchSize, Lottery, sortRows, type Placed } from "./lottery";

export interface RankingDraws {
  /** By list. */
  draws: Int32Array;
  seed: number;
  stream: string;
}

/** Gives the placements of up to {@link batchSize} of a list's draws. */
export type Placer = (firstDraw: number, drawCount: number) => Placed;

/** Above this elasticity of a typical row's odds of a slot, a ranker is steep. */
const STEEP = 6;

/** Rankings of every list, from fixed random numbers, at the prices last given to `rank`. */
export class RankedLists {
  private readonly draws: Int32Array;
  /** By list: the draws, and the drawn rows, of the lists before it. */
  private readonly drawsBefore: Int32Array;
  private readonly rowsBefore: Int32Array;
  /** By list, draw and row. */
  private readonly uniforms: Int32Array;
  private readonly drawn: Int32Array;
  private totals?: Float64Array;
  /** By list and draw, while there are anchors: the log of its ranking's chance when it was drawn. */
  private logChances?: Float64Array;
  /** By list: whether its rankings are those of `drawing`. */
  private readonly isDrawn: Uint8Array;
  /** The scores that draw the rankings: the current ones, or the anchors'. */
  private drawing?: Float64Array;
  private prices?: Float64Array;
  private anchors?: Anchors;
  private isReweighted = false;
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
    const drawsBefore = (this.drawsBefore = new Int32Array(draws.length + 1));
    const rowsBefore = (this.rowsBefore = new Int32Array(draws.length + 1));
    for (let list = 0; list < draws.length; list++) {
      const length = lists.start[list + 1] - lists.start[list];
      drawsBefore[list + 1] = drawsBefore[list] + draws[list];
      rowsBefore[list + 1] = rowsBefore[list] + draws[list] * length;
    }
    const size = rowsBefore[draws.length];
    const random = Random.fromSeed(seed, "rankings", stream);
    this.draws = draws;
    this.uniforms = random.fillBits(new Int32Array(slotCoefficients ? size : 0));
    this.drawn = new Int32Array(size);
    this.isDrawn = new Uint8Array(lists.start.length - 1);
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
    this.totals?.fill(0);
    const anchors = mayReweight ? this.anchors : undefined;
    anchors?.follow(prices, this.current.score);
    const { score } = anchors ?? this.current;
    if (!sameValues(score, this.drawing)) this.isDrawn.fill(0);
    this.drawing = sameValues(score, this.current.score) ? this.current.score : score;
  }

  /** Keeps the rankings of these prices for as long as prices stay near them. */
  anchor(prices: Float64Array): void {
    const { slotCoefficients } = this.ranker;
    if (!slotCoefficients) return;
    this.anchors = new Anchors(this.lists, slotCoefficients, prices, this.scores(prices).score);
    this.logChances ??= new Float64Array(this.drawsBefore[this.draws.length]);
    this.prices = this.drawing = undefined;
  }

  isSteepAt(prices: Float64Array): boolean {
    const { product } = this.lists;
    const sharpness = Math.max(0, ...(this.ranker.slotCoefficients ?? []).map(Math.abs));
    const { slope } = this.scores(prices);
    return (
      sharpness * median(slope.map((rate, row) => Math.abs(rate) * prices[product[row]])) > STEEP
    );
  }

  /** By product: the slope of its score, if for every product that is the same in all its rows, and not 0. */
  sharedSlopes(prices: Float64Array): Float64Array | undefined {
    const { product, productCount } = this.lists;
    const { slope } = this.scores(prices);
    const shared = new Float64Array(productCount).fill(1);
    slope.forEach((rate, row) => (shared[product[row]] = rate));
    const isShared = (rate: number, row: number): boolean =>
      Math.abs(rate) > 1e-12 && Math.abs(shared[product[row]] / rate - 1) < 1e-9;
    return slope.every(isShared) ? shared : undefined;
  }

  get drawnAt(): Float64Array | undefined {
    return this.anchors?.prices;
  }

  /** As in `Batch.rankings`. */
  rankings(list: number, firstDraw = 0, drawCount = this.draws[list]): Int32Array {
    if (!this.isDrawn[list]) this.withLottery(list, (lottery) => this.draw(list, lottery));
    return this.slice(this.drawn, list, firstDraw, drawCount);
  }

  /** Prepares one list's placements, for as long as `use` runs. */
  place(list: number, moved: Scores, use: (placer: Placer) => void): void {
    const { slotCoefficients } = this.ranker;
    const score = this.rows(this.current.score, list);
    const movedScore = this.rows(moved.score, list);
    const isReweighted = this.drawing !== this.current.score;
    this.withLottery(list, (lottery) => {
      const wasDrawn = this.isDrawn[list];
      if (!wasDrawn) this.draw(list, lottery);
      if (!slotCoefficients)
        return use((_, count) => lottery.placeSorted(score, movedScore, count));
      if (wasDrawn || isReweighted) lottery.setScores(slotCoefficients, score);
      const isMoved = moved.score !== this.current.score;
      lottery.setMovers(this.rows(moved.slope, list), isMoved ? movedScore : undefined);
      const totals = (this.totals ??= new Float64Array(this.drawn.length));
      use((first, count) =>
        lottery.place({
          rankings: this.slice(this.drawn, list, first, count),
          totals: this.slice(totals, list, first, count),
          drawnLogChances: isReweighted ? this.logChancesFrom(list, first) : undefined,
        }),
      );
    });
  }

  /** Leaves the scores that drew the rankings in the lottery. */
  private draw(list: number, lottery: Lottery): void {
    const { slotCoefficients } = this.ranker;
    const score = this.rows(this.drawing as Float64Array, list);
    const size = batchSize(score.length);
    const draws = this.draws[list];
    this.isDrawn[list] = 1;
    if (!slotCoefficients) {
      const order = sortRows(score);
      for (let draw = 0; draw < draws; draw++) this.slice(this.drawn, list, draw, 1).set(order);
      return;
    }
    lottery.setScores(slotCoefficients, score);
    for (let first = 0; first < draws; first += size) {
      const count = Math.min(size, draws - first);
      lottery.race(
        this.slice(this.uniforms, list, first, count),
        this.slice(this.drawn, list, first, count),
        this.logChancesFrom(list, first),
      );
    }
  }

  private withLottery(list: number, use: (lottery: Lottery) => void): void {
    Lottery.borrow(this.lists.start[list + 1] - this.lists.start[list], use);
  }

  private logChancesFrom(list: number, firstDraw: number): Float64Array | undefined {
    return this.logChances?.subarray(this.drawsBefore[list] + firstDraw);
  }

  private rows(values: Float64Array, list: number): Float64Array {
    return values.subarray(this.lists.start[list], this.lists.start[list + 1]);
  }

  private slice<Values extends Int32Array | Float64Array>(
    values: Values,
    list: number,
    firstDraw: number,
    drawCount: number,
  ): Values {
    const { start } = this.lists;
    const length = start[list + 1] - start[list];
    const first = this.rowsBefore[list] + firstDraw * length;
    return values.subarray(first, first + drawCount * length) as Values;
  }
}
