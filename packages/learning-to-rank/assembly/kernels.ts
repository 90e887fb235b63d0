// AssemblyScript. Every `usize` is an address in the scratch memory that src/simd/scratch.ts lays out.
export { lambdaRank } from "./lambda-rank";
export { locate } from "./locate";
export { route } from "./route";
