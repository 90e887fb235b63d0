import type {
  ConsumerDraws,
  Consumers,
  Demand,
  Id,
  Lists,
  ModelBuilders,
  PortableModel,
} from "@twosided/core-math";
import type { Design } from "../design/design";
import { MarketConsumers } from "./consumers";
import { GeneralConsumers } from "./general/consumers";
import { joinConsumers, splitByKind } from "./kinds";
import { Learning, shiftBeliefs } from "./learning";
import type { MarketState } from "./state";

const KIND = "search-demand";

/** Whether purchases are logit given every ν, which makes a market far quicker and less noisy. */
function isLogit({ errors, outsideOption, freeFirstClick, discovery }: Design): boolean {
  return errors === "gumbel" && outsideOption && !freeFirstClick && !discovery;
}

/** Some searches as a market: demand for their products, at any prices and in any order. */
export class SearchMarket implements Demand {
  readonly lists: Lists;
  readonly usesRank: boolean;
  readonly isSimulated = true;
  /** The id of each product, ascending. */
  readonly productIds: Id[];
  /** Each product's mean price in the searches; NaN if they had no column of prices. */
  readonly prices: Float64Array;
  /** The id of each list's search, ascending. */
  readonly searchIds: Id[];
  /** The input row of each list row. A list's rows are in the order of their slots, if they had any. */
  readonly rows: Int32Array;
  /** By list: how many searches it stands for, `perClick` included. */
  readonly weights: Float64Array;
  readonly #state: MarketState;

  constructor(state: MarketState) {
    this.#state = state;
    this.lists = state.lists;
    this.usesRank = state.design.slot !== null;
    this.productIds = state.productIds;
    this.prices = state.prices;
    this.searchIds = state.searchIds;
    this.rows = state.rows;
    this.weights = state.weight;
  }

  drawConsumers(options: ConsumerDraws): Consumers {
    const state = this.#state;
    const beliefs = shiftBeliefs(state.design.beliefs, options.beliefs);
    const Kind = isLogit(state.design) ? MarketConsumers : GeneralConsumers;
    const consumers = joinConsumers(
      splitByKind(state).map((own) => new Kind(own, beliefs, options)),
    );
    if (beliefs.rankKnots) {
      const learning = new Learning(state, beliefs.rankKnots);
      consumers.evidence = (batch) => learning.evidence(batch, options.draws);
    }
    return consumers;
  }

  toPortable(): PortableModel {
    return { kind: KIND, state: this.#state };
  }
}

export const marketBuilders: ModelBuilders = {
  [KIND]: (state: MarketState) => new SearchMarket(state),
};
