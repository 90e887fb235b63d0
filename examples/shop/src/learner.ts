import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  loadPricing,
  privatePricing,
  type DemandChange,
  type PrivatePricingPolicy,
} from "@twosided/contextual-pricing-dp";
import { TwosidedError, type Provenance } from "@twosided/core-math";
import {
  adaptiveRanking,
  loadRankingLearner,
  type RankingChange,
  type RankingLearner,
} from "@twosided/multi-purchase-ranking";
import { writeOutputs } from "@twosided/report/files";
import { PASS_PRICES, passFeatures, revenues, SLOTS } from "./catalogue";
import { readLog } from "./log";
import type { Entry } from "./messages";

export const PUBLISHED = "snapshots.json";
const SAVED = "learner.json";

/** What the two libraries took as new, or had had before, and the entries that could not be read. */
interface Tally {
  quotes: number;
  goods: number;
  passes: number;
  /** A purchase whose quote has expired is counted here too. */
  repeats: number;
  refused: number;
}

export interface LearnerStatus extends Tally {
  baskets: number;
  /** How many bytes of the log it has read. */
  offset: number;
  rankingChanges: readonly RankingChange[];
  pricingChanges: DemandChange[];
  provenance: Provenance[];
}

export interface LearnerSettings {
  visitors: number;
  epsilon: number;
}

function newSeller({ visitors, epsilon }: LearnerSettings): PrivatePricingPolicy<boolean> {
  return privatePricing({
    features: passFeatures,
    dimension: 3,
    featureBound: [[1, 1], [0, 1], PASS_PRICES],
    parameterBound: 10,
    priceRange: PASS_PRICES,
    horizon: visitors,
    epsilon,
    delta: 1e-9,
    // Simulated visitors decide at once. Real ones need longer.
    expiresAfter: 500,
  });
}

/** Learns lists and prices from the servers' log. It resumes from its last save in the folder. */
export class Learner {
  private readonly shelf: RankingLearner;
  private readonly seller: PrivatePricingPolicy<boolean>;
  private readonly tally: Tally;
  private offset: number;

  constructor(
    private readonly folder: string,
    settings: LearnerSettings,
  ) {
    const path = join(folder, SAVED);
    const saved = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
    this.shelf = saved
      ? loadRankingLearner(saved.shelf)
      : adaptiveRanking({ revenues, slots: SLOTS });
    this.seller = saved
      ? loadPricing(saved.seller, { features: passFeatures })
      : newSeller(settings);
    this.tally = saved?.tally ?? { quotes: 0, goods: 0, passes: 0, repeats: 0, refused: 0 };
    this.offset = saved?.offset ?? 0;
  }

  get status(): LearnerStatus {
    const { shelf, seller, tally, offset } = this;
    return {
      ...tally,
      baskets: shelf.observed,
      offset,
      rankingChanges: shelf.changes,
      pricingChanges: seller.changes,
      provenance: [shelf.provenance, seller.provenance],
    };
  }

  /** Learns the next part of the log, and returns whether there was one. */
  read(): boolean {
    const { lines, end } = readLog(this.folder, this.offset);
    for (const line of lines) {
      try {
        this.learn(JSON.parse(line));
      } catch (error) {
        // A line that a crash cut short, whose sender will try again, or impossible feedback.
        if (!(error instanceof SyntaxError || error instanceof TwosidedError)) throw error;
        console.error(`The learner refused an entry: ${error.message}`);
        this.tally.refused++;
      }
    }
    const isFurther = end > this.offset;
    this.offset = end;
    return isFurther;
  }

  /**
   * The save comes first. Prices that were published and then forgotten in a crash would be worked
   * out again with new noise, which would spend the customers' privacy twice.
   */
  async publish(): Promise<void> {
    const { folder, shelf, seller, tally, offset } = this;
    const snapshots = JSON.stringify({ shelf: shelf.snapshot(), seller: seller.snapshot() });
    const saved = JSON.stringify({ shelf, seller: seller.secretState(), tally, offset });
    await writeOutputs(folder, { [SAVED]: saved });
    await writeOutputs(folder, { [PUBLISHED]: snapshots });
  }

  private learn(entry: Entry): void {
    const { shelf, seller, tally } = this;
    if (entry.kind === "quote" && seller.record(entry.decision)) tally.quotes++;
    if (entry.kind === "basket") {
      if (shelf.observe(entry.basket)) tally.goods += entry.basket.purchased.length;
      else tally.repeats++;
    }
    if (entry.kind === "pass") {
      if (seller.observe({ id: entry.id, demand: 1 })) tally.passes++;
      else tally.repeats++;
    }
  }
}
