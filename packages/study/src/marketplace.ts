import type { Provenance } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import type { FoldRankers, PlatformModel } from "@twosided/learning-to-rank";
import type { SearchDemand } from "@twosided/search-demand";
import type { StudyMarket } from "@twosided/welfare";
import type { Config, Level } from "./config/schema";
import type { RateModel } from "./demand/click-rates";
import { designRanking } from "./design/design";
import type { RankingDesign } from "./design/results";
import { designSchema, type DesignOptions } from "./design/schema";
import { evaluatePolicies, planFor } from "./evaluate/evaluate";
import { settlePolicies } from "./evaluate/settle";
import type { Refit } from "./fit/bootstrap";
import type { Estimates } from "./fit/estimates";
import { marketsOf, type CurveTerms, type Model } from "./markets/markets";
import { evaluateSchema, type EvaluateOptions } from "./options";
import type { ModelFiles } from "./policies/model-files";
import type { Policies } from "./policies/schema";
import type { KnownIds } from "./policies/select";
import type { PolicyEvaluation } from "./results";
import { fromSaved, toSaved } from "./saved";
import type { ProductCost } from "./supply/costs";

/** Everything that a fit leaves. */
export interface Fitted {
  model: Model;
  known: KnownIds;
  levels: Level[];
  /** The model files of the config's policies, so that a saved marketplace needs no other file. */
  files: ModelFiles;
  estimates: Estimates;
  costs: ProductCost[];
  platform: PlatformModel | null;
  rankers: Partial<Record<Level, FoldRankers>>;
  /** From the cost curve's sampling distribution. Empty if it was not estimated. */
  curveDraws: CurveTerms[];
  refits: Refit[];
  /** Demand at the other click rates that the log allows. Empty unless one was assumed. */
  rateModels: RateModel[];
  provenance: Provenance;
}

/** A fitted marketplace. Make one with `fitMarketplace` or `loadMarketplace`. */
export class Marketplace {
  /** Each step's status, and what it found. */
  readonly estimates: Estimates;
  /** Each product's cost, markup and elasticity, in each market. */
  readonly costs: ProductCost[];
  /** The model of today's ranking; null if it is unidentified, or the caller's own. */
  readonly ranking: PlatformModel | null;
  /** The rankers that were trained, by level. */
  readonly rankers: Partial<Record<Level, FoldRankers>>;
  readonly provenance: Provenance;

  /** @internal */
  constructor(readonly fitted: Fitted) {
    // As they will be once saved and loaded, where NaN is null.
    this.estimates = fitted.estimates = JSON.parse(JSON.stringify(fitted.estimates));
    this.costs = fitted.costs;
    this.ranking = fitted.platform;
    this.rankers = fitted.rankers;
    this.provenance = fitted.provenance;
  }

  get config(): Config {
    return this.fitted.model.sample.log.design.config;
  }

  /** The model of search, with its `coefficients` and `covariance`; null if it is unidentified, or the caller's own. */
  get demand(): SearchDemand | null {
    const { value } = this.fitted.model.demand;
    return value && !value.isOwn ? (value.model as SearchDemand) : null;
  }

  /**
   * Who gains from each policy, at today's prices and once sellers reprice. It fits nothing.
   * @param policies by name; by default, the config's
   */
  async evaluate(policies?: Policies, options?: EvaluateOptions): Promise<PolicyEvaluation> {
    return evaluatePolicies(
      this.fitted,
      policies,
      parseOptions("evaluate", evaluateSchema, options),
    );
  }

  /** Searches a family of rankers for the best one once sellers have repriced, and measures it on other markets. */
  async design(options?: DesignOptions): Promise<RankingDesign> {
    return designRanking(this.fitted, parseOptions("design", designSchema, options));
  }

  /** The solved markets as `@twosided/welfare` takes them, with each policy as an alternative. */
  async markets(policies: Policies = {}): Promise<StudyMarket[]> {
    const { model } = this.fitted;
    return marketsOf(
      model,
      settlePolicies(model, (await planFor(this.fitted, policies)).plans).changes,
    );
  }

  /** It holds a sample of the log's rows, so share it only as you would the log. */
  toJSON(): object {
    return toSaved(this.fitted);
  }
}

/** Reads what `JSON.stringify(marketplace)` wrote, as text or parsed. */
export async function loadMarketplace(saved: unknown): Promise<Marketplace> {
  return new Marketplace(fromSaved(saved));
}
