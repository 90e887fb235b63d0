export { cholesky, choleskyInverse, choleskySolve, invertPositive } from "./cholesky";
export { cite } from "./citing/cite";
export type { Citation } from "./citing/cite";
export { defineAlgorithms, provenanceSchema } from "./citing/provenance";
export type {
  AlgorithmVersions,
  Citable,
  Method,
  Provenance,
  ProvenanceOf,
} from "./citing/provenance";
export { clamp } from "./clamp";
export { cellError, flagColumn, isMissing, numberColumn, requireColumn } from "./columns";
export type { NumberRules } from "./columns";
export { isTwosidedError, TwosidedError } from "./errors";
export type { ErrorCode } from "./errors";
export type { Coefficient, Estimate, Interval } from "./estimates";
export { exponentiate } from "./exponentiate";
export { compareIds, groupRows, longestGroup, rowsOfGroup } from "./groups";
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
export {
  addLowerOuter,
  addScaled,
  bilinear,
  dot,
  interleave,
  mirrorLower,
  multiply,
  submatrix,
} from "./matrices";
export { meanInterval } from "./mean-interval";
export { minimise } from "./minimise";
export type { Evaluation, MinimiseOptions, Minimum, Objective } from "./minimise";
export {
  functionOption,
  idOption,
  isList,
  levelOption,
  listOption,
  parseOptions,
  runOptions,
  seedOption,
  threadsOption,
} from "./options";
export type { Progress, RunOptions } from "./options";
export { defaultThreads } from "./parallel/default-threads";
export { executorOption, inlineExecutor } from "./parallel/executor";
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
export { pause, Turns } from "./parallel/turns";
export { gaussHermite, gaussLegendre, halton } from "./quadrature";
export type { QuadratureRule } from "./quadrature";
export { Random } from "./random";
export type { RandomState } from "./random";
export { crossProducts, findCollinear, leastSquares, requireIndependent } from "./regression";
export type { Collinearity, LeastSquaresFit } from "./regression";
export { findRoot } from "./roots";
export type { RootSearch } from "./roots";
export { readSaved } from "./saved";
export type { SavedFormat } from "./saved";
export {
  EULER_GAMMA,
  logistic,
  logNormalCdf,
  normalCdf,
  normalDensity,
  normalQuantile,
  softplus,
} from "./special";
export { mean, median, quantiles, standardDeviation, sum } from "./statistics";
export { filterRows, gather, indicesWhere, rowCount, takeRows, toTable } from "./table";
export type { ArrowTable, Column, Table, TableInput } from "./table";
export { groupMeans, spreadWithin } from "./within";
