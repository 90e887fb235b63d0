import { openWorkspace, type Workspace } from "@twosided/core-math/internal";
import { BINARY } from "#kernels";
import type { Surface } from "../shocks/spline";
import { LATTICE_SIZE } from "./matches";
import { copySpline, splineSize } from "./splines";
import { MOST_CELLS, type MarketTables } from "./tables";

/** Memory for lists of this length serves all shorter ones. */
const USUAL_LENGTH = 64;
/** Room for a surface of option values at the largest spread. */
const MOST_OPTION_VALUES = 2 ** 16;
/** Placements that are copied in at once. */
const BATCH_PLACEMENTS = 8000;

type Sizes = Record<"length" | "cellCount" | "excessCount", number>;

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- its type is the layout
function layoutFor({ length, cellCount, excessCount }: Sizes) {
  const line = [Float64Array, length] as const;
  const square = [Float64Array, cellCount] as const;
  const triples = [Float64Array, 3 * length] as const;
  const placements = [Float64Array, BATCH_PLACEMENTS + cellCount] as const;
  return {
    /** As in `MarketTables`. */
    cells: [Float64Array, MOST_CELLS],
    evenLattice: [Float64Array, LATTICE_SIZE],
    tiltedLattice: [Float64Array, LATTICE_SIZE],
    /** As `copySpline` writes them. */
    optionValues: [Float64Array, MOST_OPTION_VALUES],
    excesses: [Float64Array, excessCount],

    /** By slot, as in `Layer`. */
    slotCost: line,
    rankBelief: line,
    /** By row, as in `Layer` and `MarketState`. */
    rowCost: line,
    expected: line,
    actual: line,
    expectedFeeRate: line,
    feeRate: line,
    /** By row: the price, its signal, and the signal's slope. As the row stands, and as the mover. */
    standingPrices: triples,
    movingPrices: triples,
    /** By row: the place of its ν in the lattices. */
    matchPlaces: [Int32Array, length],
    /**
     * At [row * stride + slot], where `stride` is 0 if rows agree: the index of the search cost, what
     * the slot adds to the reservation utility, and the factor by which that scales its weight.
     */
    costIndex: square,
    slotGap: square,
    slotFactor: square,

    /** By mover, in the first slot: the weights of its reservation utility and of its utility without ν. */
    reserved: line,
    beforeMatch: line,
    /** The derivatives in price of the logs of those weights. */
    reservedSlope: line,
    realisedSlope: line,
    /** By row as it stands: those weights, now with ν; and the ν at which they are equal. */
    standingReserved: line,
    realised: line,
    gap: line,

    /** By slot: its row, the row's weight, and the sums of the weights above it and below it. */
    ranking: [Int32Array, length],
    here: line,
    above: line,
    below: line,
    /** By slot: the chance of a click, its cost, and what it finds beyond the reservation utility. */
    clicked: line,
    searchCosts: line,
    surprises: line,
    /** What one consumer's clicks find, and what they cost. */
    consumerTotals: [Float64Array, 2],
    /** By slot: the weight of its row one slot higher, and one slot lower. */
    raised: line,
    lowered: line,
    /**
     * By slot: the sum of `lowered` above it, and of `raised` below it. A mover that goes up to a slot
     * leaves the others `rising[slot] + loweredAbove[home] + below[home]`; likewise going down.
     */
    loweredAbove: line,
    raisedBelow: line,
    rising: line,
    sinking: line,

    /** Some draws of `Moves.placements`. Without placements, the first entries are the mover's own slot. */
    weight: placements,
    slope: placements,
    zeros: square,
    /** By row: running sums of its quantity, its direct slope and its slope through rank. */
    responses: triples,
    /**
     * By the mover's slot: those three responses of another row, for each unit of that row's weight,
     * summed over the slots up to that one; and after those, summed from that one on.
     */
    perWeight: [Float64Array, 6 * (length + 1)],
  } as const;
}

type Kernel = "valueSlots" | "weigh" | "arrange" | "chooseAmong" | "loosen" | "moveRows";
export type Memory = Workspace<Kernel, ReturnType<typeof layoutFor>>;

let shared: (Sizes & { memory: Memory; tables?: MarketTables; surface?: Surface }) | undefined;

/**
 * The kernels' memory, with these tables in it. All markets share it, so it lasts for one batch.
 * @param cellCount the length, or its square if anything varies by both row and slot
 */
export function memoryFor(tables: MarketTables, length: number, cellCount: number): Memory {
  const { excesses } = tables;
  const excessCount = splineSize(excesses.coefficients);
  if (
    !shared ||
    shared.length < length ||
    shared.cellCount < cellCount ||
    shared.excessCount < excessCount
  ) {
    const sizes = {
      length: Math.max(length, shared?.length ?? USUAL_LENGTH),
      cellCount: Math.max(cellCount, shared?.cellCount ?? USUAL_LENGTH ** 2),
      excessCount: Math.max(excessCount, shared?.excessCount ?? 0),
    };
    shared = { ...sizes, memory: openWorkspace(BINARY, layoutFor(sizes)) };
  }
  if (shared.tables !== tables) {
    shared.memory.cells.set(tables.cells);
    shared.memory.evenLattice.set(tables.matches.even);
    shared.memory.tiltedLattice.set(tables.matches.tilted);
    copySpline(excesses.axis, excesses.coefficients, shared.memory.excesses);
    shared.tables = tables;
  }
  return shared.memory;
}

/** Puts these option values in the memory last given, unless they are there. */
export function holdOptionValues(surface: Surface): void {
  if (!shared || shared.surface === surface) return;
  copySpline(surface.x, surface.coefficients, shared.memory.optionValues);
  shared.surface = surface;
}
