export { cite, renderCheck } from "@twosided/study";
export { rankerSettings } from "@twosided/study/internal";
export type {
  Citation,
  ExportOptions,
  Level,
  LogCheck,
  Provenance,
  StepCheck,
  StudyRow,
} from "@twosided/study";
export { hotelFeatures } from "./features";
export type { HotelFeatures } from "./features";
export type { StudyConfig, StudyOptions } from "./options";
export type { PaperEstimates } from "./paper/estimates";
export { renderPaper } from "./paper/page";
export { exportResults, renderReport, renderText } from "./report/report";
export type { SimulatedMarket } from "./simulation/market";
export { checkLog, runStudy, simulateMarket } from "./study";
export type { StudyResults } from "./study";
