// AssemblyScript: one simulated consumer in front of one ranking. src/market/consumers.ts runs it.
export * from "./memory";
export { loosen, moveRows } from "./moves";
export { arrange, chooseAmong, valueSlots, weigh } from "./weights";
