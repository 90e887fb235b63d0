import type { Groups } from "@twosided/core-math";
import { longestGroup } from "@twosided/core-math/internal";
import { sortByKey } from "../data/sort";
import { discountAt, gainOf, type Gain } from "./gain";
import type { RankedList } from "./list-metrics";

/** Puts queries in the order of their scores, one at a time. What the labels fix is found once. */
export class ListRanker {
  private readonly list: RankedList;
  /** By rank, in the list that was ranked last. */
  readonly rows: Int32Array;
  private readonly keys: Float64Array;
  /** By row. */
  private readonly gains: Float64Array;
  private readonly levels: Int32Array;
  /** By query. */
  private readonly ideals: Float64Array;

  constructor(
    private readonly groups: Groups,
    label: Float64Array,
    { gain, cutoff = Infinity }: { gain: Gain; cutoff?: number },
  ) {
    const longest = longestGroup(groups.start);
    this.rows = new Int32Array(longest);
    this.keys = new Float64Array(longest);
    this.list = {
      size: 0,
      gains: new Float64Array(longest),
      levels: new Int32Array(longest),
      tieEnds: new Int32Array(longest),
      ideal: 0,
      cutoff: Math.min(cutoff, longest),
      discounts: this.keys.map((_, rank) => (rank < cutoff ? discountAt(rank) : 0)),
      counts: new Int32Array(longest + 1),
    };
    this.gains = new Float64Array(label.length);
    this.levels = new Int32Array(label.length);
    this.ideals = new Float64Array(groups.ids.length).map((_, query) =>
      this.grade(query, label, gain),
    );
  }

  /** The result lasts until the next call. Unless `keepsTies`, tied rows stay in the order given. */
  rank(query: number, scores: Float64Array, keepsTies: boolean): RankedList {
    const { list, rows, keys } = this;
    const size = (list.size = this.sortFalling(query, scores));
    list.ideal = this.ideals[query];
    for (let rank = size - 1; rank >= 0; rank--) {
      list.gains[rank] = this.gains[rows[rank]];
      list.levels[rank] = this.levels[rows[rank]];
      const isTied = keepsTies && rank + 1 < size && keys[rank] === keys[rank + 1];
      list.tieEnds[rank] = isTied ? list.tieEnds[rank + 1] : rank + 1;
    }
    return list;
  }

  private sortFalling(query: number, values: Float64Array): number {
    const { start, rows } = this.groups;
    const size = start[query + 1] - start[query];
    for (let i = 0; i < size; i++) this.keys[i] = -values[(this.rows[i] = rows[start[query] + i])];
    sortByKey(this.rows, this.keys, size);
    return size;
  }

  /** Sets the gains and levels of a query's rows, and returns what its best order earns. */
  private grade(query: number, label: Float64Array, rule: Gain): number {
    const { rows, keys } = this;
    const size = this.sortFalling(query, label);
    for (let rank = size - 1, level = -1, gain = 0; rank >= 0; rank--) {
      if (level < 0 || keys[rank] !== keys[rank + 1]) {
        level++;
        gain = gainOf(label[rows[rank]], rule);
      }
      this.gains[rows[rank]] = gain;
      this.levels[rows[rank]] = level;
    }
    let ideal = 0;
    for (let rank = 0; rank < size; rank++)
      ideal += this.gains[rows[rank]] * this.list.discounts[rank];
    return ideal;
  }
}
