import { mirrorLower } from "@twosided/core-math/internal";
import { addColumns } from "../design/terms";
import type { KernelState, Pass, Sums } from "./kernel";

/** Writes the orders for one pass of the kernel. */
export function orderPass(state: KernelState, structure: Float64Array, pass: Pass): void {
  state.structure.set(structure);
  for (const slopes of [...state.rowScores, state.inverseClickRows]) slopes.fill(0);
  const text = JSON.stringify(pass).padEnd(state.orders.length);
  state.orders.forEach((_, i) => (state.orders[i] = text.charCodeAt(i)));
}

/** Adds up the chunks in order, so that the result does not depend on who ran them. */
export function collectSums({ sums }: KernelState): Sums {
  const ones = sums.map(() => 1);
  const total = (part: keyof Sums): Float64Array =>
    addColumns(
      new Float64Array(sums[0][part].length),
      sums.map((chunk) => chunk[part]),
      ones,
    );
  const products = mirrorLower(total("products"));
  return {
    totals: total("totals"),
    score: total("score"),
    inverseClickSlope: total("inverseClickSlope"),
    sampledScore: total("sampledScore"),
    products,
  };
}
