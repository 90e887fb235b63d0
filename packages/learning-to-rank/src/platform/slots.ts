import { sum } from "@twosided/core-math";
import { maximise } from "@twosided/core-math/internal";
import { z } from "zod";
import { slotCurvature, type Bands } from "./likelihood";
import type { ShownLists } from "./shown-lists";

/** Slots are pooled with those below them until they hold this many choices between them. */
export const minChoicesOption = z.int().min(1).max(1e9).default(200);

export interface SlotRow {
  /** From 1, counting only the rows shown. */
  slot: number;
  estimate: number;
  /** Takes the scores as given, and searches as independent. */
  stdError: number;
  /** How often the slot was filled from two or more rows. */
  choices: number;
  /** Whether it shares its coefficient with a neighbour. */
  pooled: boolean;
}

export interface SlotLogitFit {
  slots: SlotRow[];
  /** The estimates, from the top slot down. The last one serves all lower slots. */
  slotCoefficients: Float64Array;
  logLikelihood: number;
  converged: boolean;
}

/** The mean of the slots' coefficients, weighted by their choices. */
export function meanCoefficient(slots: SlotRow[]): number {
  return (
    sum(slots.map(({ estimate, choices }) => estimate * choices)) /
    sum(slots.map(({ choices }) => choices))
  );
}

function countChoices({ slot, chosen, longest }: ShownLists): Int32Array {
  const choices = new Int32Array(longest);
  chosen.forEach((count, at) => (choices[slot[at]] += count));
  return choices.subarray(0, choices.findLastIndex((count) => count > 0) + 1);
}

/** Bands with coefficients of 1. Thin slots at the bottom join the band above them. */
export function poolSlots(lists: ShownLists, minChoices: number): Bands {
  let band = 0;
  let held = 0;
  const bandOfSlot = countChoices(lists).map((choices) => {
    if (held >= minChoices) [band, held] = [band + 1, 0];
    held += choices;
    return band;
  });
  const last = held < minChoices ? Math.max(0, band - 1) : band;
  return {
    bandOfSlot: bandOfSlot.map((value) => Math.min(value, last)),
    coefficients: new Float64Array(last + 1).fill(1),
  };
}

/** Fits the bands' coefficients to scores given by place, starting from and updating `bands`. */
export function fitBands(
  lists: ShownLists,
  scores: Float64Array,
  bands: Bands,
  steps = 30,
): SlotLogitFit {
  const { bandOfSlot } = bands;
  const { point, information, logLikelihood, converged } = maximise(
    (coefficients) => slotCurvature(lists, scores, { bandOfSlot, coefficients }),
    bands.coefficients,
    { steps, tolerance: 1e-8 },
  );
  bands.coefficients = point;
  const slots = Array.from(countChoices(lists), (choices, slot) => {
    const band = bandOfSlot[slot];
    const pooled = bandOfSlot[slot - 1] === band || bandOfSlot[slot + 1] === band;
    return {
      slot: slot + 1,
      estimate: point[band],
      stdError: 1 / Math.sqrt(information[band]),
      choices,
      pooled,
    };
  });
  return {
    slots,
    slotCoefficients: Float64Array.from(slots, (row) => row.estimate),
    logLikelihood,
    converged,
  };
}
