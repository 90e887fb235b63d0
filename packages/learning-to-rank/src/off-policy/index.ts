export { logOfDecisions } from "./decisions";
export type { DecisionFeedback, DecisionLog } from "./decisions";
export { estimateRankings } from "./estimate";
export type { OffPolicyEstimates, OffPolicyRow } from "./estimate";
export type { Estimator, OffPolicyOptions, RankingPolicy } from "./options";
export type { Overlap, SlotOverlap } from "./overlap";
