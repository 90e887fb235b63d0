// A query's own best order, its first click and its pairs all depend on which rows happened to be seen,
// and no weights undo that. So here each relevant row earns a credit: the metric that its list would
// have if it were the only relevant one. A metric is then a mean over rows,
//
//   Σ weight · credit / Σ weight,   weight = gain / chance of being seen.
//
// Both sums are linear in the gains, so each is unbiased for what it would be had every row been seen.
// Symbols: docs/notation.md#rankings.
import { numberColumn, TwosidedError, type Groups, type Table } from "@twosided/core-math";
import { scoreColumn } from "../data/columns";
import type { EvaluationSettings, Metric } from "./evaluate";
import type { Exposure } from "./exposure";
import { gainOf, requireRelevance } from "./gain";
import type { RankedList } from "./list-metrics";
import { ListRanker } from "./list-ranker";

type Credit = (rank: number, list: RankedList) => number;

const reciprocal: Credit = (rank, { cutoff }) => (rank < cutoff ? 1 / (rank + 1) : 0);

const CREDITS: Record<Metric, Credit> = {
  ndcg: (rank, { discounts }) => discounts[rank],
  map: reciprocal,
  mrr: reciprocal,
  concordance: (rank, { size }) => 1 - rank / (size - 1),
};

export class WeightedClicks {
  /** By row. */
  readonly weights: Float64Array;
  /** By query. */
  readonly totals: Float64Array;
  private readonly lists: ListRanker;

  constructor(
    table: Table,
    private readonly queries: Groups,
    { chances }: Exposure,
    private readonly settings: EvaluationSettings,
  ) {
    const { label: name, gain, cutoff, emptyQueries } = settings;
    if (emptyQueries !== "skip") {
      throw new TwosidedError(
        "invalid-option",
        `Metrics that are corrected for position are means over clicks, so "emptyQueries" cannot be "${emptyQueries}".`,
      );
    }
    const label = numberColumn(table, name);
    requireRelevance(label, name, gain);
    this.weights = label.map((value, row) => gainOf(value, gain) / chances[row]);
    if (!this.weights.some((weight) => weight > 0))
      throw new TwosidedError("not-identified", `No row is relevant in "${name}".`);
    this.totals = this.sumByQuery(this.weights);
    if (!this.totals.every(Number.isFinite))
      throw new TwosidedError("invalid-option", "A propensity is too small to divide by.");
    this.lists = new ListRanker(queries, label, { gain, cutoff });
  }

  sumByQuery(byRow: Float64Array): Float64Array {
    const sums = new Float64Array(this.queries.ids.length);
    for (let row = 0; row < byRow.length; row++) sums[this.queries.groupOf[row]] += byRow[row];
    return sums;
  }

  /**
   * For each metric, each row's credit. Tied rows share theirs. It is NaN in a query with nothing
   * relevant, and for concordance in a query of one row.
   */
  credits(given: ArrayLike<number>, metrics: readonly Metric[]): Float64Array[] {
    const scores = scoreColumn(given, this.weights.length, { allowInfinite: true });
    const credits = metrics.map(() => new Float64Array(scores.length).fill(NaN));
    const { lists, totals } = this;
    for (let query = 0; query < totals.length; query++) {
      if (totals[query] === 0) continue;
      const list = lists.rank(query, scores, this.settings.ties === "average");
      metrics.forEach((metric, at) => {
        const creditAt = CREDITS[metric];
        for (let from = 0; from < list.size; from = list.tieEnds[from]) {
          const to = list.tieEnds[from];
          let total = 0;
          for (let rank = from; rank < to; rank++) total += creditAt(rank, list);
          for (let rank = from; rank < to; rank++)
            credits[at][lists.rows[rank]] = total / (to - from);
        }
      });
    }
    return credits;
  }

  /** Each query's weighted mean of its rows' credits. */
  meanByQuery(credits: Float64Array): Float64Array {
    return this.sumByQuery(credits.map((credit, row) => credit * this.weights[row])).map(
      (sum, query) => sum / this.totals[query],
    );
  }
}
