// Money here is for one night, at the mean price slope, for a consumer with mean coefficients.
// A utility is worth −utility / b. The effect of slot n is ζ_n − ζ_{n+1} through cost, and m_n −
// m_{n+1} through beliefs.
// Symbols: docs/notation.md#sequential-search.
import { TwosidedError, type Estimate } from "@twosided/core-math";
import { dot, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { logPositionColumns } from "../design/beliefs";
import { layOut, PRICE, toStructure } from "../design/layout";
import { slotColumns } from "../design/listing";
import { Tastes } from "../likelihood/consumer";
import { requireMoney, type Parts } from "../model/parts";
import { shocksOf } from "../shocks/families";
import { searchCostAt } from "../shocks/option-value";
import { withErrors, type Estimates } from "./delta";

const slotsSchema = z.strictObject({
  /** 1, 2, 3, 5, 10 and 20 by default. */
  slots: z.array(z.number().min(1)).default([1, 2, 3, 5, 10, 20]),
});
export type SlotOptions = z.input<typeof slotsSchema>;

export type TermEstimate = { term: string } & Estimate;
export type SlotEstimate = { slot: number } & Estimate;

/** What it is worth to a product to be in a slot rather than in the next one down. */
export interface PositionEffect extends SlotEstimate {
  through: "cost" | "beliefs" | "both";
}

/** Applies a function of the structure. Correlations play no part here, so they are left at zero. */
function inMoney(
  parts: Parts,
  estimates: Estimates,
  utilities: (structure: Float64Array) => number[],
): Estimate[] {
  requireMoney(parts);
  const layout = layOut(parts.design);
  const found = withErrors(estimates, (values) => {
    const plain = values.map((value, i) =>
      layout.parameters[i].kind === "correlation" ? 0 : value,
    );
    const structure = toStructure(layout, plain) as Float64Array;
    return utilities(structure).map((utility) => -utility / structure[PRICE]);
  });
  const price = estimates.coefficients[layout.parameters.findIndex(({ kind }) => kind === "price")];
  return price.status === "unidentified"
    ? found.map(() => ({ estimate: NaN, stdError: NaN }))
    : found;
}

function costIndices(parts: Parts, structure: Float64Array, slots: number[]): number[] {
  const columns = slotColumns(Float64Array.from(slots), parts.design);
  const weights = structure.subarray(layOut(parts.design).cost);
  return slots.map((_, i) =>
    dot(
      columns.map((column) => column[i]),
      weights,
    ),
  );
}

export function willingnessToPay(parts: Parts, estimates: Estimates): TermEstimate[] {
  const terms = layOut(parts.design).parameters.filter(({ kind }) => kind === "utility");
  const found = inMoney(parts, estimates, (structure) => terms.map(({ at }) => structure[at[0]]));
  return terms.map(({ term }, i) => {
    const isKnown =
      estimates.coefficients.find((row) => row.term === term)?.status !== "unidentified";
    return { term, ...(isKnown ? found[i] : { estimate: NaN, stdError: NaN }) };
  });
}

export function searchCosts(
  parts: Parts,
  estimates: Estimates,
  options?: SlotOptions,
): SlotEstimate[] {
  const { slots } = parseOptions("searchCosts", slotsSchema, options);
  const found = inMoney(parts, estimates, (structure) =>
    costIndices(parts, structure, slots).map((index) =>
      searchCostAt(parts.design.cost.link, index),
    ),
  );
  return slots.map((slot, i) => ({ slot, ...found[i] }));
}

export function positionEffects(
  parts: Parts,
  estimates: Estimates,
  options?: SlotOptions,
): PositionEffect[] {
  const { slots } = parseOptions("positionEffects", slotsSchema, options);
  const { design } = parts;
  if (design.discovery) {
    throw new TwosidedError("unsupported", "With discovery, position acts only through scrolling.");
  }
  const { beliefs } = design;
  const layout = layOut(design);
  const positions = slots.flatMap((slot) => [slot, slot + 1]);
  const pieces = beliefs.rankKnots
    ? logPositionColumns(Float64Array.from(positions), beliefs.rankKnots)
    : [];
  const found = inMoney(parts, estimates, (structure) => {
    const { optionValues } = shocksOf(design.errors, structure[layout.lambda], design.cost.link);
    const { variance } = new Tastes(layout, beliefs, structure);
    const slice = optionValues.at(
      Math.sqrt(variance + structure[PRICE] ** 2 * (design.fees?.variance ?? 0)),
    );
    const worth = costIndices(parts, structure, positions).map((index) => {
      slice.read(index);
      return slice.value;
    });
    const expected = positions.map((_, i) => {
      const signals = pieces.map((piece) => piece[i]);
      const features = beliefs.coefficients.map((row) => dot(signals, row.slice(-pieces.length)));
      return dot(features, structure.subarray(layout.hidden));
    });
    return slots.flatMap((_, i) => {
      const [cost, belief] = [worth, expected].map((part) => part[2 * i] - part[2 * i + 1]);
      return [cost, belief, cost + belief];
    });
  });
  const routes = ["cost", "beliefs", "both"] as const;
  return slots.flatMap((slot, i) =>
    routes.map((through, k) => ({ slot, through, ...found[3 * i + k] })),
  );
}

/** The coefficients that a log of clicks pins down even on the ridge. */
export function perLambda({ design }: Parts, estimates: Estimates): TermEstimate[] {
  if (design.errors !== "gumbel")
    throw new TwosidedError("unsupported", "Only Gumbel errors have a λ.");
  const { parameters } = layOut(design);
  const chosen = [...parameters.keys()].filter((i) =>
    ["price", "utility", "cost"].includes(parameters[i].kind),
  );
  const found = withErrors(estimates, (values) =>
    chosen.map((i) => values[i] / values[values.length - 1]),
  );
  return chosen.map((i, k) => ({ term: parameters[i].term, ...found[k] }));
}
