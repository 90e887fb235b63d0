// Symbols: docs/notation.md#search-kernels.
import { logistic } from "@twosided/core-math";
import { softplus } from "@twosided/core-math/internal";
import type { GumbelShocks } from "../shocks/gumbel";
import { tailIntegrals } from "../shocks/panels";
import { Axis, Curve } from "../shocks/spline";
import { tabulateMatches, type Matches } from "./matches";

/** Weights stay below the exponential of this, with room for their sums. */
const LARGEST_EXPONENT = 612;
const SMALLEST_SUM = 1e-300;
/** Room for a header, and for a cubic in every sixteenth of an octave that a double has. */
export const MOST_CELLS = 4 * (1 + 2 ** 15);

// The top 16 bits of a positive double number its sixteenth of an octave.
const bits = new DataView(new ArrayBuffer(8));

function cellOf(x: number): number {
  bits.setFloat64(0, x, true);
  return bits.getUint32(4, true) >>> 16;
}

function startOf(cell: number): number {
  bits.setUint32(0, 0, true);
  bits.setUint32(4, cell << 16, true);
  return bits.getFloat64(0, true);
}

/**
 * Given every product's ν, purchases are logit in weights B = exp((effective mean − α₀) / λ), and the
 * outside option integrates out: a product is bought with chance B · H(S), where S is the sum of weights.
 */
export class MarketTables {
  readonly matches: Matches;
  /** H(S): four numbers that start with its lowest and highest sum, and then each cell's cubic. */
  readonly cells: Float64Array;
  /** E(ν − gap)⁺, by gap. */
  readonly excesses: Curve;
  private readonly gains: Curve;

  constructor(private readonly shocks: GumbelShocks) {
    const { lambda, clickOdds, cardell } = shocks;
    // Below the first cell H is constant, and above the last it is 1 / S.
    const firstCell = cellOf(Math.max(Math.exp(-clickOdds.axis.high / lambda - 4), SMALLEST_SUM));
    const cellCount = cellOf(Math.exp(Math.min(24 / lambda, LARGEST_EXPONENT))) - firstCell;
    this.cells = new Float64Array(4 * (1 + cellCount));
    this.cells.set([startOf(firstCell), startOf(firstCell + cellCount) * (1 - Number.EPSILON)]);
    const exact = (total: number): number[] => {
      const odds = clickOdds.read(-lambda * Math.log(total));
      const value = logistic(odds.value) / total;
      return [value, value * (-lambda * odds.slope * logistic(-odds.value) - 1)];
    };
    for (let cell = 0; cell < cellCount; cell++) {
      const left = startOf(firstCell + cell);
      const right = startOf(firstCell + cell + 1);
      const [a, logA] = exact(left);
      const [b, logB] = exact(right);
      const da = logA * (right / left - 1);
      const db = logB * (1 - left / right);
      const cubic = [a, da, 3 * (b - a) - 2 * da - db, 2 * (a - b) + da + db];
      this.cells.set(cubic, 4 * (1 + cell));
    }

    const { axis } = clickOdds;
    const chance = (lead: number): number => logistic(clickOdds.read(lead).value);
    const gains = tailIntegrals(chance, axis.points, lambda * chance(axis.points.at(-1) as number));
    this.gains = new Curve(
      axis,
      gains.map((gain) => Math.log(Math.expm1(gain))),
    );

    const gaps = new Axis(cardell.lowest - 1, 30, Math.min(0.05, (1 - lambda) / 8));
    this.excesses = new Curve(
      gaps,
      gaps.points.map((gap) => cardell.excess(gap)),
    );
    this.matches = tabulateMatches(cardell);
  }

  /** The mean of the best effective value, less that of the outside option. */
  gain(total: number): number {
    return total > 0 ? softplus(this.gains.read(-this.shocks.lambda * Math.log(total)).value) : 0;
  }
}

const built = new WeakMap<GumbelShocks, MarketTables>();

export function marketTables(shocks: GumbelShocks): MarketTables {
  if (!built.has(shocks)) built.set(shocks, new MarketTables(shocks));
  return built.get(shocks) as MarketTables;
}
