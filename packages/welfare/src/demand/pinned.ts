import type { Batch, Consumers, Demand, Lists, Moves } from "@twosided/core-math";

export interface PinnedState {
  demand: Demand;
  /** By product: its slot, from 1; 0 if it is free. */
  slots: Float64Array;
}

type Placements = NonNullable<Moves["placements"]>;

/** Where one list's pins stand. A stretch is a run of free slots, named by the number of pins above it. */
interface Layout {
  length: number;
  /** The pinned rows from the top down, and the number of free slots above each. */
  pins: number[];
  freeAbove: number[];
  /** By row: its slot from 0, or −1 if it is free. */
  slotOf: Int32Array;
  /** By place among the free rows. */
  stretchOf: number[];
  stretches: number[];
}

function layOut({ start, product }: Lists, list: number, slots: Float64Array): Layout {
  const wanted = Array.from(product.subarray(start[list], start[list + 1]), (j) => slots[j]);
  const { length } = wanted;
  const pins = [...wanted.keys()].filter((row) => wanted[row] > 0);
  pins.sort((a, b) => wanted[a] - wanted[b]);
  const freeCount = length - pins.length;
  const freeAbove = pins.map((row, pin) => Math.min(wanted[row] - 1 - pin, freeCount));
  const slotOf = new Int32Array(length).fill(-1);
  pins.forEach((row, pin) => (slotOf[row] = freeAbove[pin] + pin));
  const stretchOf = Array.from(
    { length: freeCount },
    (_, place) => freeAbove.filter((above) => above <= place).length,
  );
  return { length, pins, freeAbove, slotOf, stretchOf, stretches: [...new Set(stretchOf)] };
}

/** The batch with its free rows in their order, and each pin below `freeAbove` of them. */
function pinBatch(layout: Layout, batch: Batch, freeAbove = layout.freeAbove): Batch {
  const { length, pins, slotOf } = layout;
  const rankings = new Int32Array(batch.drawCount * length);
  for (let first = 0; first < rankings.length; first += length) {
    for (let slot = 0, pin = 0, next = first; slot < length; slot++) {
      if (pin < pins.length && freeAbove[pin] + pin === slot) rankings[first + slot] = pins[pin++];
      else {
        while (slotOf[batch.rankings[next]] >= 0) next++;
        rankings[first + slot] = batch.rankings[next++];
      }
    }
  }
  return { ...batch, rankings };
}

/**
 * The ranker's placements as slots of the pinned list, for the moves from one stretch to another.
 * Moves within a stretch, and the pins' own weights, all go with `from === to`.
 */
function pinPlacements(
  { length, slotOf, stretchOf }: Layout,
  { rankings, drawCount }: Batch,
  given: Placements,
  { from, to }: { from: number; to: number },
  { weight, slope }: Placements,
): void {
  weight.fill(0);
  slope.fill(0);
  for (let first = 0; first < drawCount * length; first += length) {
    for (let drawn = 0, freeRows = 0; drawn < length; drawn++) {
      const mover = rankings[first + drawn];
      const at = (first + mover) * length;
      const isPinned = slotOf[mover] >= 0;
      const origin = isPinned ? -1 : stretchOf[freeRows++];
      if (from !== to && origin !== from) continue;
      const target = from === to ? origin : to;
      for (let slot = 0, place = 0; slot < length; slot++) {
        if (isPinned || stretchOf[place] === target) {
          const shown = at + (isPinned ? slotOf[mover] : place + target);
          weight[shown] += given.weight[at + slot];
          slope[shown] += given.slope[at + slot];
        }
        const passed = slot < drawn ? slot : slot + 1;
        if (passed < length && slotOf[rankings[first + passed]] < 0) place++;
      }
    }
  }
}

function pinnedConsumers(consumers: Consumers, layouts: Layout[]): Consumers {
  const pinned = (batch: Batch): Batch => pinBatch(layouts[batch.list], batch);
  let shown: Placements | undefined;
  return {
    addOutcomes: (batch, totals) => consumers.addOutcomes(pinned(batch), totals),
    evidence:
      consumers.evidence && ((batch) => (consumers as Required<Consumers>).evidence(pinned(batch))),
    addResponses(batch, moves, own, cross) {
      const layout = layouts[batch.list];
      const { placements } = moves;
      if (!placements || layout.pins.length === 0) {
        return consumers.addResponses(pinned(batch), moves, own, cross);
      }
      if (shown?.weight.length !== placements.weight.length) {
        shown = { weight: placements.weight.slice(), slope: placements.slope.slice() };
      }
      const moved = { ...moves, placements: { ...shown, isSteep: placements.isSteep } };
      const add = (from: number, to: number): void => {
        // A mover shifts each row that it passes by one slot. So a pin that it passes starts one slot off.
        const freeAbove = layout.freeAbove.map(
          (above, pin) => above + Number(from <= pin) - Number(to <= pin),
        );
        pinPlacements(layout, batch, placements, { from, to }, moved.placements);
        consumers.addResponses(pinBatch(layout, batch, freeAbove), moved, own, cross);
      };
      add(0, 0);
      for (const from of layout.stretches) {
        for (const to of layout.stretches) if (from !== to) add(from, to);
      }
    },
  };
}

/** Demand when each ranking is changed before it is shown: pinned rows go to their slots, and the rest keep their order. */
export function buildPinnedDemand(state: PinnedState): Demand {
  const { demand, slots } = state;
  const { lists, groups, usesRank, isSimulated, lacksSurplus } = demand;
  const layouts = Array.from(lists.start.subarray(1), (_, list) => layOut(lists, list, slots));
  return {
    lists,
    groups,
    usesRank,
    isSimulated,
    lacksSurplus,
    drawConsumers: (options) => pinnedConsumers(demand.drawConsumers(options), layouts),
    toPortable: () => ({ kind: "welfare/pinned", state }),
  };
}
