// The log of one product's factor at the level w: P(r > w > u) if it is passed over, the density of
// min(r, u) if it is bought, or else the hazard −log P(min(r, u) < w). Each depends only on w − a and
// the gap d, so it is read from a table.
// Symbols: docs/notation.md#search-kernels.
import { LOWEST_Z, type ProductTables } from "./gumbel-tables";
import { normalBought, normalHazard, normalPassed } from "./normal-tables";
import type { Factor, FactorPart } from "./shocks";
import { Slice } from "./spline";

export class GumbelFactor implements Factor {
  value = NaN;
  slope = NaN;
  gapSlope = NaN;
  lambdaSlope = NaN;
  private part: FactorPart = "passed";
  private gap = NaN;
  private readonly slice: Slice;

  constructor(
    private readonly lambda: number,
    private readonly tables: ProductTables,
  ) {
    this.slice = new Slice(tables.passed);
  }

  cut(part: FactorPart, gap: number): void {
    const { tables } = this;
    this.part = part;
    this.gap = gap;
    this.slice.cut(tables[part], tables.gaps.locate(gap), tables.gaps.stretch);
  }

  read(height: number): void {
    const { lambda, slice } = this;
    const z = height / lambda;
    if (z <= LOWEST_Z) return this.readBelowReservation(height);
    const root = Math.exp(-z / 3);
    slice.read(root);
    this.value = slice.value - z;
    this.slope = -(1 + (slice.xSlope * root) / 3) / lambda;
    this.gapSlope = slice.ySlope;
    this.lambdaSlope = slice.lambdaSlope - this.slope * z;
    if (this.part !== "bought") return;
    this.value -= Math.log(lambda);
    this.lambdaSlope -= 1 / lambda;
  }

  /** The reservation utility is sure to be higher, which leaves the utility: a standard Gumbel. */
  private readBelowReservation(height: number): void {
    const { part, lambda } = this;
    const utility = height + this.gap;
    const rate = part === "hazard" ? 0 : Math.exp(-utility);
    this.value = part === "passed" ? -rate : -rate - utility;
    this.slope = this.gapSlope = part === "passed" ? rate : rate - 1;
    this.lambdaSlope = 0;
    if (part !== "hazard" || utility >= height / lambda) return;
    // The hazard of w is at most that of r.
    this.value = -height / lambda;
    this.slope = -1 / lambda;
    this.gapSlope = 0;
    this.lambdaSlope = height / lambda ** 2;
  }
}

const NORMAL_TABLES = { passed: normalPassed, bought: normalBought, hazard: normalHazard };

export class NormalFactor implements Factor {
  value = NaN;
  slope = NaN;
  gapSlope = NaN;
  readonly lambdaSlope = 0;
  private readonly slice = new Slice(normalPassed());

  cut(part: FactorPart, gap: number): void {
    this.slice.cut(NORMAL_TABLES[part](), gap, 1);
  }

  read(height: number): void {
    const { slice } = this;
    slice.read(height);
    this.value = slice.value;
    this.slope = slice.xSlope;
    this.gapSlope = slice.ySlope;
  }
}
