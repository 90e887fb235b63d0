// ζ solves c = E max(ν + spread·N − ζ, 0), where N is standard normal and spread·N stands for h − m.
// Symbols: docs/notation.md#sequential-search.
import { softplus } from "@twosided/core-math/internal";
import { Axis, Curve, Slice, Surface } from "./spline";

/** How a cost index becomes a search cost. */
export type CostLink = "softplus" | "exp";

export function searchCostAt(link: CostLink, index: number): number {
  return link === "exp" ? Math.exp(index) : softplus(index);
}

/** Gives log E(ν + spread · N − x)⁺ at each point x, where N is standard normal. */
export type LogExcess = (points: Float64Array, spread: number) => Float64Array;

const SPREAD_STEP = 0.06;
const LARGEST_SPREAD = 40;

/** Solves cost = E(ν + spread · N − ζ)⁺ for ζ at each of the ascending costs. */
function solveRow(
  logExcess: LogExcess,
  costs: Float64Array,
  spread: number,
  fine: number,
): number[] {
  // x = width · sinh t resolves the bend near zero and reaches far into both tails.
  const width = Math.hypot(fine, spread);
  const reach = [costs[costs.length - 1] + 2, 36 + 9 * spread];
  const axis = new Axis(-Math.asinh(reach[0] / width), Math.asinh(reach[1] / width), 0.05);
  const points = axis.points.map((t) => width * Math.sinh(t));
  const curve = new Curve(axis, logExcess(points, spread));
  let t = axis.high;
  return Array.from(costs, (cost) => {
    const target = Math.log(cost);
    for (let move = 1, round = 0; Math.abs(move) > 1e-8 && round < 60; round++) {
      curve.read(t);
      move = (target - curve.value) / curve.slope;
      t += move;
    }
    return width * Math.sinh(t);
  });
}

/** The option value ζ of a click, by cost index and by the spread of hidden utility. */
export class OptionValues {
  private readonly costAxis: Axis;
  private readonly costs: Float64Array;
  private readonly rows: number[][][];
  private surface: Surface;
  private readonly slice: Slice;
  private spread = NaN;

  /**
   * @param sides the excess at λ ∓ LAMBDA_STEP, or one function if there is no λ
   * @param fine the finest scale on which ν's density bends
   */
  constructor(
    link: CostLink,
    private readonly sides: LogExcess[],
    private readonly fine: number,
  ) {
    this.costAxis = new Axis(-24, link === "exp" ? 4 : 16, 0.1);
    this.costs = this.costAxis.points.map((index) => searchCostAt(link, index));
    this.rows = sides.map(() => []);
    this.surface = this.tabulate(SPREAD_STEP);
    this.slice = new Slice(this.surface);
  }

  /** ζ against the cost index. The slice is reused by the next call. */
  at(spread: number): Slice {
    if (spread === this.spread) return this.slice;
    this.spread = spread;
    const level = Math.asinh(spread);
    if (level > this.surface.y.high && this.surface.y.high < Math.asinh(LARGEST_SPREAD)) {
      this.surface = this.tabulate(Math.min(level, Math.asinh(LARGEST_SPREAD)));
    }
    return this.slice.cut(this.surface, level, 1 / Math.sqrt(1 + spread * spread));
  }

  private tabulate(highest: number): Surface {
    const levels = new Axis(0, highest, SPREAD_STEP);
    const [below, above] = this.sides.map((side, s) => {
      const samples = new Float64Array(levels.points.length * this.costs.length);
      levels.points.forEach((level, i) => {
        const rung = Math.round(Math.abs(level) / SPREAD_STEP);
        const spread = Math.sinh(rung * SPREAD_STEP);
        this.rows[s][rung] ??= solveRow(side, this.costs, spread, this.fine);
        samples.set(this.rows[s][rung], i * this.costs.length);
      });
      return samples;
    });
    return new Surface(this.costAxis, levels, below, above);
  }
}
