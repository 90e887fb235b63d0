// Each shock is a distribution function on one grid. Draws, option values and chances all come from it.
import { QUANTILES } from "./random.js";

const LOWEST = -12;
const STEP = 0.01;
const POINTS = 3001;
const GRID = Float64Array.from({ length: POINTS }, (_, i) => LOWEST + STEP * i);
const GUMBEL_SPREAD = Math.PI / Math.sqrt(6);

/** Linear interpolation at a fractional index, level beyond the ends. */
export function interpolate(values, index) {
  const at = Math.max(0, Math.min(index, values.length - 1.000001));
  const low = Math.floor(at);
  return values[low] + (at - low) * (values[low + 1] - values[low]);
}

function distribution(cdf) {
  let i = 1;
  const quantiles = Float32Array.from({ length: QUANTILES }, (_, n) => {
    const level = (n + 0.5) / QUANTILES;
    while (cdf[i] < level) i++;
    return GRID[i] - (STEP * (cdf[i] - level)) / (cdf[i] - cdf[i - 1]);
  });
  return { quantiles, above: (x) => 1 - interpolate(cdf, (x - LOWEST) / STEP) };
}

const gumbel = (scale) => distribution(GRID.map((x) => Math.exp(-Math.exp(-x / scale))));

function normal(spread) {
  let total = 0;
  const sums = GRID.map((x) => (total += Math.exp(-0.5 * ((x - STEP / 2) / spread) ** 2)));
  return distribution(sums.map((sum) => sum / total));
}

/** P(ν < x) is the mean over u in (0, π) of exp(−A(u) · exp(−x / (1 − λ))). Nodes crowd to A's pole at π. */
function cardell(lambda) {
  const nodes = Array.from({ length: 200 }, (_, i) => {
    const t = (i + 0.5) / 200;
    const u = Math.PI * (1 - t ** 4);
    const sines = Math.sin(lambda * u) ** lambda * Math.sin((1 - lambda) * u) ** (1 - lambda);
    return { weight: t ** 3, rate: (sines / Math.sin(u)) ** (1 / (1 - lambda)) };
  });
  const total = nodes.reduce((sum, { weight }) => sum + weight, 0);
  return distribution(
    GRID.map((x) => {
      const scale = Math.exp(-x / (1 - lambda));
      return (
        nodes.reduce((sum, { weight, rate }) => sum + weight * Math.exp(-rate * scale), 0) / total
      );
    }),
  );
}

export const STANDARD_GUMBEL = gumbel(1).quantiles;
export const STANDARD_NORMAL = normal(1).quantiles;

/** The shocks seen on the list (λε), after a click (ν) and in the outside option. Normal ones have Gumbel's variances. */
export function makeShocks(family, lambda) {
  if (family === "gumbel")
    return { list: gumbel(lambda), click: cardell(lambda), outside: gumbel(1) };
  const [list, click, outside] = [lambda, Math.sqrt(1 - lambda ** 2), 1].map((share) =>
    normal(share * GUMBEL_SPREAD),
  );
  return { list, click, outside };
}

/** Returns the function from a click's cost c to the ζ that solves c = E[(ν + spread · Z − ζ)⁺], for normal Z. */
export function optionValues({ click }, spread) {
  const excess = new Float64Array(POINTS);
  for (let i = POINTS - 2; i >= 0; i--) {
    excess[i] = excess[i + 1] + STEP * click.above(GRID[i] + STEP / 2);
  }
  const nodes = Array.from({ length: 21 }, (_, i) => (i - 10) / 2);
  const weights = nodes.map((z) => Math.exp((-z * z) / 2) / Math.sqrt(8 * Math.PI));
  const gain = (zeta) =>
    nodes.reduce(
      (sum, z, i) => sum + weights[i] * interpolate(excess, (zeta - spread * z - LOWEST) / STEP),
      0,
    );
  return (cost) => {
    let low = -10;
    let high = 15;
    while (high - low > 1e-5) {
      const middle = (low + high) / 2;
      if (gain(middle) > cost) low = middle;
      else high = middle;
    }
    return low;
  };
}

const CELL = 0.04;
const LOWEST_BAR = -8;
const BARS = 600;
const LOWEST_GAP = -7;
const GAPS = 400;

/**
 * The chance that λε + min(gap, ν) exceeds a bar, and its derivatives in both. That is a product's
 * chance of being bought, where the bar is the best rival's effective value less the product's own
 * mean utility, and the gap is its reservation utility, without λε, less the same mean.
 */
export class WinningChances {
  chance = 0;
  byBar = 0;
  byGap = 0;

  constructor({ list, click }) {
    this.table = new Float64Array(GAPS * BARS);
    const below = new Float64Array(BARS);
    for (let g = 0; g < GAPS; g++) {
      const gap = LOWEST_GAP + CELL * g;
      const beyond = click.above(gap);
      const mass = click.above(gap - CELL) - beyond;
      for (let b = 0; b < BARS; b++) {
        const bar = LOWEST_BAR + CELL * b;
        below[b] += mass * list.above(bar - gap + CELL / 2);
        this.table[g * BARS + b] = below[b] + beyond * list.above(bar - gap);
      }
    }
  }

  read(bar, gap) {
    const { table } = this;
    const x = Math.max(0, Math.min((bar - LOWEST_BAR) / CELL, BARS - 1.001));
    const y = Math.max(0, Math.min((gap - LOWEST_GAP) / CELL, GAPS - 1.001));
    const b = x | 0;
    const g = y | 0;
    const at = g * BARS + b;
    const lowRise = table[at + 1] - table[at];
    const highRise = table[at + BARS + 1] - table[at + BARS];
    const low = table[at] + (x - b) * lowRise;
    const high = table[at + BARS] + (x - b) * highRise;
    this.chance = low + (y - g) * (high - low);
    this.byBar = (lowRise + (y - g) * (highRise - lowRise)) / CELL;
    this.byGap = (high - low) / CELL;
  }
}
