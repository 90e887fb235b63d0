export { cite } from "@twosided/core-math";
export type { Citation, Provenance } from "@twosided/core-math";
export type { RankingChange } from "./change/discount";
export type { RankRequest } from "./checks";
export { consumerModels } from "./contextual-model";
export type { ContextualModel } from "./contextual-model";
export type { Feedback } from "./feedback";
export { fitPurchaseModel } from "./fit/fit";
export type { PurchaseFitOptions } from "./fit/fit";
export { fittedProbabilities } from "./fit/result";
export type { PurchaseFit } from "./fit/result";
export type { ProductEstimate } from "./fit/terms";
export type { RankingLearner } from "./learner";
export {
  adaptiveRanking,
  exploreThenExploit,
  keepViewing,
  loadRankingLearner,
  mpbUcb,
  singlePurchase,
} from "./learners";
export type {
  AdaptiveRankingOptions,
  BaselineOptions,
  ExploreThenExploitOptions,
  MpbUcbOptions,
} from "./learners";
export { toLog } from "./log";
export { expectedRevenue, optimalRanking } from "./model";
export type { PurchaseModel } from "./model";
export type { RankingSnapshot, SavedLearner } from "./saved";
export { prefixPropensity, slotPropensity } from "./serving/decision";
export type { RankingDecision } from "./serving/decision";
export { rankingServer } from "./serving/server";
export type { RankingServer, RankingServerOptions } from "./serving/server";
export { simulateConsumers, simulateRegret } from "./simulate";
export type { RegretOptions } from "./simulate";
export { syntheticContextualModel, syntheticModel } from "./synthetic";
export type { WarmStartOptions } from "./warm-start";
