export { measureWelfare } from "./accounts";
export type { Accounts, AccountsOptions } from "./accounts";
export { DEFAULT_MAXIMUM_BID } from "./bidding/paid-rank";
export { cite } from "@twosided/core-math";
export type { Citation, Coefficient, Provenance } from "@twosided/core-math";
export { costCurveOf, fitCostCurve } from "./costs/curve";
export type { ClassCurve, CostCurveFit, CostCurveOptions } from "./costs/curve";
export { fitShrunkCostCurve } from "./costs/curve-shrunk";
export type { ShrunkCostCurve, ShrunkCurveOptions } from "./costs/curve-shrunk";
export { fitCostTable } from "./costs/curve-table";
export type { CostTable, CostTableRow } from "./costs/curve-table";
export { blpInstruments, differentiationInstruments } from "./costs/instruments";
export type { BlpOptions, DifferentiationOptions, Instruments } from "./costs/instruments";
export type { FitSummary } from "./costs/linear-model";
export { recoverCosts } from "./costs/recover";
export type { CostRow, MarketCosts, RecoveredCosts, RecoverOptions } from "./costs/recover";
export { fitTwoStageLeastSquares } from "./costs/two-stage";
export type { TwoStageFit, TwoStageOptions } from "./costs/two-stage";
export { customDemand } from "./demand/custom";
export type { CustomDemandOptions, Shelf } from "./demand/custom";
export { logitDemand } from "./demand/logit";
export type { LogitDemandOptions } from "./demand/logit";
export { poolPeriods } from "./demand/periods";
export { closeSubstitutes, elasticities } from "./elasticities";
export type { MarketElasticities, MarketElasticityOptions, ElasticityRow } from "./elasticities";
export type { Certificate } from "./equilibrium/certificate";
export type { EquilibriumDiagnostics, EquilibriumStatus } from "./equilibrium/equilibrium";
export { solveMarkets, solvePrices } from "./equilibrium/solve";
export type {
  Solution,
  Solutions,
  SolveMarketsOptions,
  SolvePricesOptions,
} from "./equilibrium/solve";
export type { Numbers } from "./inputs";
export type { Alternative, CostCurve, Entrant, Market, PaidRank, StudyMarket } from "./market";
export { sampleRankings } from "./ranking/sample";
export type { SampleOptions } from "./ranking/sample";
export { scoreRanker } from "./ranking/score-ranker";
export type { ScoreRankerOptions } from "./ranking/score-ranker";
export { arrangeSubstitutes, tunePrice } from "./ranking/policies";
export type { ArrangingOptions, PriceTuningOptions } from "./ranking/policies";
export { customRanker, fixedRanker, lotteryRanker } from "./ranking/simple";
export type { CustomRankerOptions } from "./ranking/simple";
export type { GroupRow, ProductRow, SellerRow } from "./table/breakdowns";
export type { WelfareChecks } from "./table/checks";
export { solveFrontier } from "./table/frontier";
export type { Frontier, FrontierOptions, FrontierPoint } from "./table/frontier";
export { addIntervals, attemptReplicate } from "./table/intervals";
export type { AddIntervalsOptions, IntervalSummary, ReplicateTable } from "./table/intervals";
export { parameterSampler } from "./table/replicates";
export type { BootstrapReplicate } from "./table/replicates";
export type { LinearIntervalOptions } from "./table/linear/intervals";
export { CHANGES, MEASURES, PRICINGS } from "./table/rows";
export type {
  Changes,
  SamplingError,
  MarketRow,
  MarketWelfareRow,
  Pricing,
  Scenario,
  Welfare,
  WelfareRow,
} from "./table/rows";
export { solveWelfare } from "./table/welfare";
export type { WelfareOptions, WelfareTable } from "./table/welfare";
export { welfareModels, welfareTasks } from "./workers";
