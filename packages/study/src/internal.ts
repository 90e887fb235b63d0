// What a study with its own simulator, command or report builds on. It may change in any release.
export { parseResults, readSavedFile } from "./command/files";
export { addLogFlags, addResultFlags, marketsFlag } from "./command/flags";
export { CONFIG_HELP } from "./config/help";
export { DAY } from "./config/operations";
export { readConfig } from "./config/read-config";
export { configSchema, LEVELS } from "./config/schema";
export type { Config, Words } from "./config/schema";
export { costKnots, demandSpec, namesOf, redundantTerms } from "./demand/model";
export { repricing, solverDoubts, stepsBehind } from "./evaluate/rows";
export { explainRankers, weightsOnPrice } from "./explain/explain";
export type { Explanation } from "./explain/explain";
export { groupedBySensitivity } from "./explain/sensitivity-bands";
export { USUAL_COMMISSION } from "./fit/prepare";
export { toLog } from "./log/log";
export type { Log } from "./log/log";
export { BANDS } from "./markets/groups";
export { solverOptions } from "./markets/markets";
export {
  intervalsOption,
  logOptions,
  marketsOption,
  replicatesOption,
  smoothingOption,
} from "./options";
export { PAPERS } from "./papers";
export { allFeatures, featuresAt, logPriceFeatures, rankerColumns } from "./ranking/features";
export { rankerSettings } from "./ranking/trained";
export { adviceInFlags } from "./report/advice";
export { describeSigns } from "./report/click-sections";
export { EXPORT_FORMATS, exportPage, exportSchema } from "./report/export";
export {
  describePolicies,
  describeRepricing,
  describeScope,
  direction,
  repricedRow,
  surplusPhrase,
} from "./report/finding";
export { layOutReport } from "./report/html";
export type { OpeningNotes } from "./report/opening";
export { labelOf, ofRevenue, percent, PRICING_LABELS, rowAt, sentencesOf } from "./report/labels";
export { capitalised, inCurrency, profitName, revenueName } from "./report/words";
export { announce, INLINE, recorded, withRunner, withStudyRun } from "./run";
export type { Runner } from "./run";
export { marginalCostLookup, simulateSearches } from "./simulate/searches";
export type { World } from "./simulate/searches";
export { compareWithTruth } from "./simulate/truth";
export type { KnownTruth } from "./simulate/truth";
export { attempt, attemptValue, need, unidentified, verdict } from "./step";
export type { Step, Verdict } from "./step";
