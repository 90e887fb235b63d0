export { cite } from "@twosided/core-math";
export type { Citation, Provenance } from "@twosided/core-math";
export { checkMarketplace } from "./check";
export type { LogCheck, StepCheck } from "./check";
export { draftConfig } from "./command/draft";
export type { Level, MarketplaceConfig } from "./config/schema";
export type { PositionEffects } from "./demand/position";
export { loadDesignedRanker } from "./design/ranker";
export type { DesignedRanker, RankOptions } from "./design/ranker";
export { renderDesignReport, renderDesignText } from "./design/report";
export type { ConstraintRow, DesignRow, FrontierRow, RankingDesign } from "./design/results";
export type { DesignOptions } from "./design/schema";
export type { PriceRow } from "./evaluate/breakdowns";
export type { RateRange } from "./evaluate/click-rates";
export type { ModelFree, ModelFreeRow } from "./evaluate/model-free";
export type { StudyRow } from "./evaluate/rows";
export type { NoiseCheck } from "./evaluate/sensitivity";
export { buildMarkets } from "./fit/build-markets";
export type { BuildMarketsOptions } from "./fit/build-markets";
export type { Estimates } from "./fit/estimates";
export { fitMarketplace } from "./fit/fit";
export { loadMarketplace } from "./marketplace";
export type { Marketplace } from "./marketplace";
export type { DemandModel, MarketDemand } from "./markets/build";
export type { EvaluateOptions, MarketplaceOptions } from "./options";
export type {
  Policies,
  Policy,
  RankingRule,
  Rules,
  ScoringModel,
  Selection,
} from "./policies/schema";
export { exportResults } from "./report/export";
export type { ExportOptions } from "./report/export";
export { renderReport } from "./report/html";
export { renderCheck, renderText } from "./report/text";
export type { EquilibriumChecks, MarketplaceResults, PolicyEvaluation } from "./results";
export { simulateMarketplace } from "./simulate/shop";
export type { SimulatedMarketplace, SimulateMarketplaceOptions } from "./simulate/shop";
export type { ProductCost } from "./supply/costs";
