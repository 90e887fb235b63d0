// AssemblyScript: one list's sequential logit, which src/ranking/lottery.ts runs, and logit demand.
export * from "./memory";
export { fillRates, moveAlone, sellTwo, standStill, sumRates } from "./logit";
export { placeMovers, sumTails } from "./placements";
export { race, tabulate } from "./race";
