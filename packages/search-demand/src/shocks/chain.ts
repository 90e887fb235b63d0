// The chain is C(w) in the formula of sequence.ts.
// Symbols: docs/notation.md#search-kernels.
import { gradedPanels, PANEL_NODES, panelIntegrals } from "./panels";
import type { Part, Shocks } from "./shocks";

/** A value s above a level of utility: centre + scale · shock, with ν's `part` read at gap + heading · s. */
export interface Link {
  centre: number;
  scale: number;
  gap: number;
  heading: number;
  part: Part;
}

// What is kept for each link at each node of s.
const WEIGHT = 0;
const GAP_SLOPE = 1;
const LAMBDA_SLOPE = 2;
const MASS = 3;
const SLOPE = 4;
const SHOCK = 5;
const ABOVE = 6;
const CELLS = 7;

/**
 * The chance that some values fall in order above a level, each weighted by a function of its height.
 * The nested integrals are a linear differential equation, solved by Gauss collocation on panels:
 * down from the top for the chance, and back up for its derivatives.
 */
export class Chain {
  readonly links: Link[] = [];
  count = 0;
  /** Set by `read`: the log chance, and by link its derivatives in centre, gap and scale. */
  value = NaN;
  lambdaSlope = NaN;
  slopes = new Float64Array(0);
  private heights: Float64Array = new Float64Array(0);
  private weights: Float64Array = new Float64Array(0);
  private cells = new Float64Array(0);
  private carried = new Float64Array(0);
  private norms = new Float64Array(0);
  private filled = 0;
  private top = NaN;
  private reach = NaN;
  /** The last link may also sit on the level itself, where ν is above its gap. */
  private readonly atom = new Float64Array(CELLS);
  private hasAtom = false;
  private readonly partial = panelIntegrals();
  private readonly panel = new Float64Array(PANEL_NODES);

  constructor(private readonly shocks: Shocks) {}

  /** Takes the first `count` links, which share a scale. No link is higher than `end` above the level. */
  prepare(count: number, hasAtom: boolean, reach: number, end: number): void {
    const { shocks, links, atom } = this;
    const { scale } = links[0];
    const width = Math.min((3.2 * scale) / Math.sqrt(count), shocks.revealedWidth);
    const rule = gradedPanels(Math.min(width, (4 * scale) / count), width, end);
    [this.heights, this.weights] = [rule.nodes, rule.weights];
    if (this.cells.length < CELLS * count * rule.nodes.length) {
      this.cells = new Float64Array(CELLS * count * rule.nodes.length);
    }
    if (this.carried.length < rule.nodes.length) this.carried = new Float64Array(rule.nodes.length);
    if (this.norms.length < count)
      [this.norms, this.slopes] = [new Float64Array(count), new Float64Array(3 * count)];
    [this.count, this.hasAtom, this.reach, this.filled, this.top] = [
      count,
      hasAtom,
      reach,
      0,
      -Infinity,
    ];
    for (let k = 0; k < count; k++) this.top = Math.max(this.top, links[k].centre);
    shocks.revealed.read("above", links[count - 1].gap);
    atom[WEIGHT] = hasAtom ? Math.exp(shocks.revealed.value) : 0;
    atom[GAP_SLOPE] = shocks.revealed.slope;
    atom[LAMBDA_SLOPE] = shocks.revealed.lambdaSlope;
  }

  read(level: number): void {
    const { heights } = this;
    const highest = Math.max(this.top - level, 0) + this.reach;
    let used = PANEL_NODES;
    while (used < heights.length && heights[used] < highest) used += PANEL_NODES;
    if (used > this.filled) this.fill(used);
    this.descend(level, used);
    if (this.value > -Infinity) this.ascend(used);
  }

  /** ν's part of each link does not depend on the level, so it is read once, as far as it is needed. */
  private fill(used: number): void {
    const { cells, heights } = this;
    const { revealed } = this.shocks;
    for (let k = 0; k < this.count; k++) {
      const { gap, heading, part } = this.links[k];
      for (let m = this.filled, at = CELLS * (k * heights.length + m); m < used; m++, at += CELLS) {
        revealed.read(part, gap + heading * heights[m]);
        cells[at + WEIGHT] = this.weights[m] * Math.exp(revealed.value);
        cells[at + GAP_SLOPE] = revealed.slope;
        cells[at + LAMBDA_SLOPE] = revealed.lambdaSlope;
      }
    }
    this.filled = used;
  }

  private descend(level: number, used: number): void {
    const { cells, heights, carried, partial, panel, atom } = this;
    const { standard } = this.shocks;
    carried.fill(1, 0, used);
    let value = 0;
    for (let k = 0; k < this.count; k++) {
      const { centre, scale } = this.links[k];
      const sharpness = 1 / scale;
      standard.read("density", Math.max((level - centre) * sharpness, 0));
      const peak = standard.value;
      let total = 0;
      for (let first = used - PANEL_NODES; first >= 0; first -= PANEL_NODES) {
        let sum = 0;
        for (
          let m = first, at = CELLS * (k * heights.length + m);
          m < first + PANEL_NODES;
          m++, at += CELLS
        ) {
          const shock = (level + heights[m] - centre) * sharpness;
          standard.read("density", shock);
          const mass = Math.exp(standard.value - peak) * cells[at + WEIGHT];
          cells[at + MASS] = mass;
          cells[at + SLOPE] = mass > 0 ? standard.slope : 0;
          cells[at + SHOCK] = shock;
          cells[at + ABOVE] = carried[m];
          sum += panel[m - first] = mass * carried[m];
        }
        for (let i = 0; i < PANEL_NODES && k + 1 < this.count; i++) {
          let lower = 0;
          for (let j = 0; j < PANEL_NODES; j++) lower += partial[i * PANEL_NODES + j] * panel[j];
          carried[first + i] = total + sum - lower;
        }
        total += sum;
      }
      if (k + 1 === this.count && this.hasAtom) {
        standard.read("density", (atom[SHOCK] = (level - centre) * sharpness));
        total += atom[MASS] = Math.exp(standard.value - peak) * atom[WEIGHT];
        atom[SLOPE] = atom[MASS] > 0 ? standard.slope : 0;
      }
      // Each link is scaled to a chance of one, so that a long chain does not underflow.
      const norm = (this.norms[k] = 1 / total);
      for (let m = 0; m < used; m++) carried[m] *= norm;
      value += total > 1e-290 ? Math.log(total * sharpness) + peak : -Infinity;
      if (value === -Infinity) break;
    }
    this.value = value;
  }

  private ascend(used: number): void {
    const { cells, heights, carried, partial, panel, atom, slopes } = this;
    carried.fill(1, 0, used);
    let lambdaSlope = 0;
    for (let k = this.count - 1; k >= 0; k--) {
      const norm = this.norms[k];
      let total = k + 1 === this.count && this.hasAtom ? atom[MASS] * norm : 0;
      let slope = total * atom[SLOPE];
      let stretch = slope * atom[SHOCK];
      let gapSlope = total * atom[GAP_SLOPE];
      lambdaSlope += total * atom[LAMBDA_SLOPE];
      for (let first = 0; first < used; first += PANEL_NODES) {
        let sum = 0;
        for (
          let m = first, at = CELLS * (k * heights.length + m);
          m < first + PANEL_NODES;
          m++, at += CELLS
        ) {
          sum += panel[m - first] = cells[at + MASS] * norm * carried[m];
          const share = panel[m - first] * cells[at + ABOVE];
          slope += share * cells[at + SLOPE];
          stretch += share * cells[at + SLOPE] * cells[at + SHOCK];
          gapSlope += share * cells[at + GAP_SLOPE];
          lambdaSlope += share * cells[at + LAMBDA_SLOPE];
        }
        for (let i = 0; i < PANEL_NODES && k > 0; i++) {
          let lower = total;
          for (let j = 0; j < PANEL_NODES; j++) lower += partial[i * PANEL_NODES + j] * panel[j];
          carried[first + i] = lower;
        }
        total += sum;
      }
      const { scale } = this.links[k];
      slopes[3 * k] = -slope / scale;
      slopes[3 * k + 1] = gapSlope;
      slopes[3 * k + 2] = -(stretch + 1) / scale;
    }
    this.lambdaSlope = lambdaSlope;
  }
}
