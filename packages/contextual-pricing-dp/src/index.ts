export { cite } from "@twosided/core-math";
export type { Citation, Coefficient, Provenance } from "@twosided/core-math";
export { noisyInputPricing, optimisticPricing, thompsonPricing } from "./baselines/policies";
export type { NonPrivateOptions } from "./baselines/policies";
export { privatePricing } from "./epochs/private-pricing";
export type { DemandChange } from "./epochs/change";
export type { PrivatePricingOptions, PrivatePricingPolicy } from "./epochs/private-pricing";
export { fairPricing } from "./fair/fair-pricing";
export type { FairPolicy, FairPricingOptions, IncurredGap } from "./fair/fair-pricing";
export type { PriceGapLimit } from "./fair/individually-fair";
export type { FairnessLimit } from "./fair/limits";
export type { CustomerGroup, Performance } from "./fair/population";
export { solveFairPrices } from "./fair/solve";
export type { FairMarket, FairPrices } from "./fair/solve";
export { fitDemand } from "./fit/fit-demand";
export type { DemandFit, FitDemandOptions } from "./fit/fit-demand";
export { fitPrivateDemand } from "./fit/fit-private-demand";
export type { FitPrivateDemandOptions, PrivateDemandFit } from "./fit/fit-private-demand";
export type { PolicyOptions, PrivateOptions } from "./learner";
export type { LinkName } from "./links";
export { localCustomer, loadLocalCustomer } from "./local/customer";
export type { LocalCustomer, LocalCustomerOptions } from "./local/customer";
export { localPricing } from "./local/local-pricing";
export type { LocalPricingOptions } from "./local/local-pricing";
export type { Broadcast, LocalReport } from "./local/messages";
export { localSeller, loadLocalSeller } from "./local/seller";
export type { LocalSeller, LocalSellerOptions } from "./local/seller";
export type { Features, ModelOptions, PublicBounds, Range } from "./model";
export type { PaperTuning } from "./paper/calibration";
export { perturbedMlePricing } from "./paper/perturbed-mle-pricing";
export type {
  NonPrivatePolicy,
  Outcome,
  PricingPolicy,
  PrivacyReport,
  PublishedPolicy,
  Quote,
} from "./policy-types";
export { composePure, gaussianEpsilon, gaussianSigma } from "./privacy/accounting";
export type { Budget } from "./privacy/accounting";
export { loadFairPricing, loadPricing } from "./load";
export type { ResumeOptions } from "./load";
export type { SealedState } from "./sealed-state";
export type { DecisionLog, PricingDecision } from "./serving/decision";
export type { Lottery, PriceBand } from "./serving/lottery";
export { pricingServer } from "./serving/server";
export type { PricingServer, PricingSnapshot } from "./serving/server";
export { profileAttack, purchaseAttack } from "./study/attacks";
export type { Ambush, PolicyFactory, Visit } from "./study/attacks";
export { auditPrivacy } from "./study/audit";
export type { Audit, Experiment } from "./study/audit";
export { simulatePricing } from "./study/simulate";
export type { KnownDemand, PricingMarket, PricingSimulation } from "./study/simulate";
export type { CustomerId } from "./serving/visits";
