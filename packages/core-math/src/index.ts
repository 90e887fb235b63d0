export { cite } from "./citing/cite";
export type { Citation } from "./citing/cite";
export type { Citable, Method, Provenance } from "./citing/provenance";
export { flagColumn, isMissing, numberColumn } from "./columns";
export type { NumberRules } from "./columns";
export { isTwosidedError, TwosidedError } from "./errors";
export type { ErrorCode } from "./errors";
export type {
  Coefficient,
  CoefficientWithStatus,
  Estimate,
  EstimateStatus,
  Interval,
} from "./estimates";
export { groupRows, rowsOfGroup } from "./groups";
export type { Groups, Id } from "./groups";
export type {
  Batch,
  ConsumerDraws,
  Consumers,
  Demand,
  Evidence,
  Lists,
  Moves,
  Outcomes,
  Ranker,
  Responses,
  Scores,
} from "./market";
export { meanInterval } from "./mean-interval";
export { minimise } from "./minimise";
export type { ObjectiveValue, MinimiseOptions, Minimum, Objective } from "./minimise";
export type { Progress, RunOptions } from "./options";
export { inlineExecutor } from "./parallel/executor";
export type { Executor, MapOptions, Task } from "./parallel/executor";
export { poolExecutor } from "./parallel/pool";
export type { PoolOptions } from "./parallel/pool";
export type { ModelBuilders, Portable, PortableModel } from "./parallel/portable";
export { replicateTask, runReplicates } from "./parallel/replicates";
export type { Replicate, ReplicateOptions, ReplicateTask } from "./parallel/replicates";
export { sharedArray, sharedCopy } from "./parallel/shared-memory";
export { serveKernels, startTeam } from "./parallel/team";
export type { ChunkRunner, Kernel, Team, TeamOptions } from "./parallel/team";
export { serveTasks } from "./parallel/thread-pool";
export { gaussHermite, gaussLegendre, halton } from "./quadrature";
export type { QuadratureRule } from "./quadrature";
export { Random } from "./random";
export type { RandomState } from "./random";
export { leastSquares } from "./regression";
export type { LeastSquaresFit } from "./regression";
export { findRoot } from "./roots";
export type { RootSearch } from "./roots";
export { logistic, logNormalCdf, normalCdf, normalDensity, normalQuantile } from "./special";
export { mean, median, quantiles, standardDeviation, sum } from "./statistics";
export { filterRows, indicesWhere, rowCount, takeRows, toTable } from "./table";
export type { ArrowTable, Column, Table, TableInput } from "./table";
