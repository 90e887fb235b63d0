import { sum } from "@twosided/core-math";
import {
  KIND_CELLS,
  KIND_COST,
  KIND_DISCOVERY,
  KIND_ODDS,
  KIND_OUTSIDE,
  type Layout,
} from "./layout";

/** A kind's share of all visitors, and what it adds to three of the model's constants. */
export interface VisitorKind {
  share: number;
  logShare: number;
  outside: number;
  cost: number;
  discovery: number;
}

/**
 * Kind k's share is exp(logOdds_k) / Σ exp(logOdds). The first has log odds of 0, and the model's own
 * constants.
 */
export function visitorKinds(layout: Layout, structure: Float64Array): VisitorKind[] {
  const cells: Float64Array[] = [new Float64Array(KIND_CELLS)];
  for (let at = layout.kinds; at < layout.size; at += KIND_CELLS)
    cells.push(structure.subarray(at));
  const largest = Math.max(...cells.map((own) => own[KIND_ODDS]));
  const logTotal = largest + Math.log(sum(cells.map((own) => Math.exp(own[KIND_ODDS] - largest))));
  return cells.map((own) => ({
    share: Math.exp(own[KIND_ODDS] - logTotal),
    logShare: own[KIND_ODDS] - logTotal,
    outside: own[KIND_OUTSIDE],
    cost: own[KIND_COST],
    discovery: own[KIND_DISCOVERY],
  }));
}

/** The number of the kind on which a uniform draw falls. */
export function kindAt(kinds: VisitorKind[], uniform: number): number {
  let kind = 0;
  for (let rest = uniform; kind + 1 < kinds.length && rest >= kinds[kind].share; kind++) {
    rest -= kinds[kind].share;
  }
  return kind;
}
