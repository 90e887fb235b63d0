// AssemblyScript: one list's sequential logit. src/ranking/lottery.ts runs it.
export * from "./memory";
export { placeMovers, sumTails } from "./placements";
export { race, tabulate } from "./race";
