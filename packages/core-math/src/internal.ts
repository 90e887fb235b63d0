// What Twosided's packages share among themselves. It may change in any release.
export { absentRows, markAbsent } from "./absent";
// This package holds the one copy of ml-matrix: see "Dependencies" in docs/installing.md.
export { EigenvalueDecomposition, inverse, LuDecomposition, Matrix } from "ml-matrix";
export { arrowCells } from "./arrow";
export { cholesky, choleskyInverse, choleskySolve, invertPositive } from "./cholesky";
export { defineAlgorithms, provenanceSchema } from "./citing/provenance";
export type { AlgorithmVersions, ProvenanceOf } from "./citing/provenance";
export type { Bibliography } from "./citing/references";
export { clamp } from "./clamp";
export { cellError, flagOf, quoteCell, requireColumn } from "./columns";
export { bytesToInteger, decimalValues, spellBytes } from "./exact-values";
export { exponentiate } from "./exponentiate";
export { compareIds, longestGroup, toId } from "./groups";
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
export { normalSampler } from "./normal-sampler";
export { maximise, newtonPoints, newtonStep, stepUphill } from "./newton";
export type { AtPoint } from "./newton";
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
export { defaultThreads } from "./parallel/default-threads";
export { executorOption } from "./parallel/executor";
export { pause, Turns } from "./parallel/turns";
export { crossProducts, findCollinear, requireIndependent } from "./regression";
export type { Collinearity } from "./regression";
export { drawWithReplacement, halfOfGroups, resampleGroups, subsample } from "./resample";
export { studentReach } from "./mean-interval";
export { sampleBySize, varianceOfSampledTotal } from "./sample-by-size";
export { readSaved } from "./saved";
export type { Migrations, SavedFormat } from "./saved";
export { SeenIds, seenIdsSchema } from "./seen-ids";
export type { SavedIds } from "./seen-ids";
export { compileKernels, openWorkspace } from "./simd";
export type { MemoryLayout, Workspace } from "./simd";
export { EULER_GAMMA, power, softplus } from "./special";
export { gather } from "./table";
export { groupMeans, spreadWithin } from "./within";
