import { logistic } from "@twosided/core-math";
import { softplus } from "@twosided/core-math/internal";
import type { GumbelShocks } from "../shocks/gumbel";
import { tailIntegrals } from "../shocks/panels";
import { Axis, Curve } from "../shocks/spline";
import { tabulateMatches, type Matches } from "./matches";

/** Weights stay below the exponential of this, with room for their sums. */
const LARGEST_EXPONENT = 612;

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
  /** H(S) and H′(S), as `read` left them. */
  value = NaN;
  slope = NaN;
  readonly matches: Matches;
  /** A sum, and its bits, low word first. */
  private readonly sum = new Float64Array(1);
  private readonly words = new Int32Array(this.sum.buffer);
  private readonly firstCell: number;
  private readonly cellCount: number;
  /** For each cell: its start, one over its width, and a cubic. */
  private readonly cells: Float64Array;
  private readonly gains: Curve;
  private readonly excesses: Curve;

  constructor(private readonly shocks: GumbelShocks) {
    const { lambda, clickOdds, cardell } = shocks;
    // Below the first cell H is constant, and above the last it is 1 / S.
    this.firstCell = cellOf(Math.exp(-clickOdds.axis.high / lambda - 4));
    this.cellCount = cellOf(Math.exp(Math.min(24 / lambda, LARGEST_EXPONENT))) - this.firstCell;
    this.cells = new Float64Array(6 * this.cellCount);
    const exact = (total: number): number[] => {
      const odds = clickOdds.read(-lambda * Math.log(total));
      const value = logistic(odds.value) / total;
      return [value, value * (-lambda * odds.slope * logistic(-odds.value) - 1)];
    };
    for (let cell = 0; cell < this.cellCount; cell++) {
      const [left, right] = [startOf(this.firstCell + cell), startOf(this.firstCell + cell + 1)];
      const [[a, logA], [b, logB]] = [exact(left), exact(right)];
      const [da, db] = [logA * (right / left - 1), logB * (1 - left / right)];
      const cubic = [a, da, 3 * (b - a) - 2 * da - db, 2 * (a - b) + da + db];
      this.cells.set([left, 1 / (right - left), ...cubic], 6 * cell);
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

  read(total: number): void {
    const { cells } = this;
    this.sum[0] = total;
    const cell = (this.words[1] >> 16) - this.firstCell;
    if (cell < 0 || cell >= this.cellCount) {
      this.value = cell < 0 ? cells[2] : 1 / total;
      this.slope = cell < 0 ? 0 : -this.value / total;
      return;
    }
    const at = 6 * cell;
    const perWidth = cells[at + 1];
    const x = (total - cells[at]) * perWidth;
    const cubic = x * cells[at + 5];
    const top = cells[at + 4] + cubic;
    const middle = cells[at + 3] + x * top;
    this.value = cells[at + 2] + x * middle;
    this.slope = (middle + x * (top + cubic)) * perWidth;
  }

  /** The mean of the best effective value, less that of the outside option. */
  gain(total: number): number {
    return total > 0 ? softplus(this.gains.read(-this.shocks.lambda * Math.log(total)).value) : 0;
  }

  /** E(ν − gap)⁺. */
  excess(gap: number): number {
    return this.excesses.read(gap).value;
  }
}

const built = new WeakMap<GumbelShocks, MarketTables>();

export function marketTables(shocks: GumbelShocks): MarketTables {
  if (!built.has(shocks)) built.set(shocks, new MarketTables(shocks));
  return built.get(shocks) as MarketTables;
}
