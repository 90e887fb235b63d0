// With z = (level − index) / λ and y = exp(−z), a product's hazard H = −log P(w < level) has three forms.
// On the right, where y is small, it is a polynomial in y. On the left the reservation utility is sure
// to be above the level, and H = exp(−gap) · y^λ. In the band between, it is a polynomial in z.
// Symbols: docs/notation.md#search-kernels.
import type { GumbelShocks } from "./gumbel";
import type { Factor } from "./shocks";

/** Each polynomial has so many terms. */
export const TERMS = 6;
/** The band, in z. */
export const BAND_START = -2.6;
export const BAND_END = -0.7;
/**
 * Where things start among a gap's coefficients. In y: H′, and (1 − exp(H − y)) / y. In z: H, and
 * yH′ less its sharpest part, which is y · exp(H − y) times the last coefficient, P(ν > gap).
 */
export const [BOUGHT, PASSED, BAND_HAZARD, BAND_BOUGHT, SURVIVAL] = [0, 1, 2, 3, 4].map(
  (polynomial) => polynomial * TERMS,
);
export const CELLS = SURVIVAL + 1;
const HIGHEST_GAP = 30;

function chebyshevNodes(low: number, high: number): number[] {
  return Array.from(
    { length: TERMS },
    (_, i) => low + ((high - low) * (1 - Math.cos((Math.PI * (i + 0.5)) / TERMS))) / 2,
  );
}

const YS = chebyshevNodes(0, Math.exp(-BAND_END));
const ZS = chebyshevNodes(BAND_START, BAND_END);

/** The coefficients, from the constant up, of the polynomial that equals f at the nodes. */
function interpolate(nodes: number[], f: (x: number) => number): number[] {
  const c = nodes.map(f);
  for (let k = 1; k < TERMS; k++) {
    for (let i = TERMS - 1; i >= k; i--) c[i] = (c[i] - c[i - 1]) / (nodes[i] - nodes[i - k]);
  }
  for (let k = TERMS - 2; k >= 0; k--) {
    for (let i = k; i < TERMS - 1; i++) c[i] -= nodes[k] * c[i + 1];
  }
  return c;
}

/** The polynomials on a grid of gaps that is fine enough for straight lines. Each is found when first used. */
export class ProductPolynomials {
  /** Gap by gap. */
  readonly coefficients: Float64Array;
  /** Set by `locate`: the weight of the next gap. */
  share = NaN;
  private readonly isFilled: Uint8Array;
  private readonly density: number;
  private readonly lowest: number;
  private readonly factor: Factor;

  constructor(private readonly shocks: GumbelShocks) {
    this.density = 100 / (1 - shocks.lambda);
    this.lowest = shocks.lowestRevealed;
    this.isFilled = new Uint8Array(Math.ceil((HIGHEST_GAP - this.lowest) * this.density) + 2);
    this.coefficients = new Float64Array(CELLS * this.isFilled.length);
    this.factor = shocks.newFactor();
  }

  /** Where the coefficients of the gap just below start. */
  locate(gap: number): number {
    const position = Math.max(Math.min(gap, HIGHEST_GAP) - this.lowest, 0) * this.density;
    const point = position | 0;
    this.share = position - point;
    if (this.isFilled[point] === 0) this.fill(point);
    if (this.isFilled[point + 1] === 0) this.fill(point + 1);
    return CELLS * point;
  }

  private fill(point: number): void {
    const { factor } = this;
    const { lambda } = this.shocks;
    const gap = this.lowest + point / this.density;
    const survival = this.shocks.cardell.survival(gap);
    factor.cut("hazard", gap);
    const hazard = (z: number): number => {
      factor.read(lambda * z);
      return Math.exp(factor.value);
    };
    const bought = (z: number): number => hazard(z) * -lambda * factor.slope;
    const polynomials = [
      interpolate(YS, (y) => bought(-Math.log(y)) / y),
      interpolate(YS, (y) => -Math.expm1(Math.min(hazard(-Math.log(y)) - y, 0)) / y),
      interpolate(ZS, hazard),
      interpolate(ZS, (z) => bought(z) - survival * Math.exp(hazard(z) - Math.exp(-z) - z)),
      survival,
    ];
    this.coefficients.set(polynomials.flat(), CELLS * point);
    this.isFilled[point] = 1;
  }
}
