// In these tables z is a level of utility less a product's index, over λ; y = exp(−z); and the gap d
// is the index less the product's mean utility. The tables run over ∛y, so they reach z = ∞.
// Symbols: docs/notation.md#search-kernels.
import { Cardell, CardellScale } from "./cardell";
import type { LogExcess } from "./option-value";
import { gradedPanels } from "./panels";
import { Axis, Bundle, Curve, LAMBDA_STEP, Surface } from "./spline";

/** Below this z the reservation utility is sure to be higher, and closed forms take over. */
export const LOWEST_Z = -4;

/** Below this y, −log P(w < z) is read from its series, which has this many terms. */
export const SERIES_LIMIT = 0.15;
export const SERIES_TERMS = 4;

const roots = new Axis(0, Math.exp(-LOWEST_Z / 3), 0.05);

export function cardellExcess(cardell: Cardell, fine: number): LogExcess {
  return (points, spread) => {
    if (spread === 0) return points.map((x) => Math.log(cardell.excess(x)));
    const step = Math.min(0.9, (0.5 * fine) / spread);
    // The exponential right tail tilts the normal upward by its own variance.
    const first = -Math.ceil(5.8 / step);
    const count = Math.ceil((5.8 + Math.min(spread, 8)) / step) - first + 1;
    const shifts = Float64Array.from({ length: count }, (_, i) => (first + i) * step);
    const weights = shifts.map((n) => (step * Math.exp(-0.5 * n * n)) / Math.sqrt(2 * Math.PI));
    return points.map((x) => {
      let total = 0;
      for (let i = 0; i < count; i++) total += weights[i] * cardell.excess(x - spread * shifts[i]);
      return Math.log(total);
    });
  };
}

/** The log odds of a click, against the outside option's lead over the list's inclusive value. */
export function clickOddsCurve(lambda: number): Curve {
  const axis = new Axis(-15, Math.log(1.5 / lambda) + 16 * lambda + 0.5, 0.04);
  const step = 0.45;
  const count = Math.ceil((axis.high + 0.2) / lambda / step) + 60;
  const shocks = Float64Array.from({ length: count }, (_, i) => -3.8 + i * step);
  const weights = shocks.map((shock) => Math.exp(-shock - Math.exp(-shock)));
  const [below, above] = [-LAMBDA_STEP, LAMBDA_STEP].map((shift) => {
    const decays = shocks.map((shock) => Math.exp(-(lambda + shift) * shock));
    return axis.points.map((lead) => {
      const level = Math.exp(lead);
      let some = 0;
      let none = 0;
      for (let i = 0; i < count && weights[i] >= 1e-11 * some * +(shocks[i] > 0); i++) {
        const stay = -Math.expm1(-level * decays[i]);
        none += weights[i] * stay;
        some += weights[i] * (stay < 0.9 ? 1 - stay : Math.exp(-level * decays[i]));
      }
      return Math.log(some / none);
    });
  });
  return new Curve(axis, below, above);
}

/** What a product contributes at z, as logs of ratios to y. Each table is built when first used. */
export class ProductTables {
  readonly gaps: CardellScale;
  /** P(r > z, u < z): the product is clicked and beaten. */
  readonly passed: Surface;
  /** The density of w = min(r, u). */
  readonly bought: Surface;
  private lazyHazard?: Surface;
  private lazySeries?: Bundle;
  private readonly distances: Float64Array;
  private readonly ys = roots.points.map((root) => root * root * root || 1e-30);
  /** For each side of λ and each gap: ν's distribution at gap − λs, times the rule's weights. */
  private readonly mixtures: { cdf: Float64Array; density: Float64Array; survival: number }[][];
  private readonly passedSamples: Float64Array[];

  constructor(
    private readonly lambda: number,
    sides: Cardell[],
  ) {
    this.gaps = new CardellScale(lambda, 4, 18, 0.016);
    const fine = Math.min(1, (1 - lambda) / lambda);
    const end = Math.min(4 + 19 / (1 - lambda), 23 / lambda);
    const { nodes, weights } = gradedPanels(0.2 * fine, 1.6 * fine, end);
    this.distances = nodes;
    this.mixtures = sides.map((cardell) =>
      Array.from(this.gaps.values, (gap) => {
        const used = nodes.findLastIndex((s) => gap - lambda * s > cardell.lowest) + 1;
        const cdf = new Float64Array(used);
        const density = new Float64Array(used);
        for (let i = 0; i < used; i++) {
          cardell.read(gap - cardell.lambda * nodes[i]);
          cdf[i] = weights[i] * cardell.cdf;
          density[i] = weights[i] * cardell.lambda * cardell.density;
        }
        return { cdf, density, survival: cardell.survival(gap) };
      }),
    );
    const gumbel = (y: number, decay: number): number => decay * Math.exp(-y * decay);
    this.passedSamples = this.mix(gumbel, "cdf");
    this.passed = this.surface(this.passedSamples.map((side) => side.map(Math.log)));
    this.bought = this.surface(this.mix(gumbel, "density").map((side) => side.map(Math.log)));
  }

  /** −log P(w < z). */
  get hazard(): Surface {
    return (this.lazyHazard ??= this.surface(
      this.mix((y, decay) => -Math.expm1(-y * decay) / y, "density").map((side, s) =>
        side.map((above, i) => {
          const y = this.ys[i % this.ys.length];
          const logBelow =
            y * above < 0.5
              ? Math.log1p(-y * above)
              : Math.log(Math.exp(-y) + y * this.passedSamples[s][i]);
          return Math.log(-logBelow / y);
        }),
      ),
    ));
  }

  /** The coefficients of the series of −log P(w < z) in y, by gap. */
  get series(): Bundle {
    if (this.lazySeries) return this.lazySeries;
    const decays = this.distances.map((s) => Math.exp(-s));
    const sides = this.mixtures.map((side) =>
      side.map(({ density, survival }) => {
        // The moments of q = exp(min(0, ν − gap) / λ); P(w < z) is the mean of exp(−yq).
        let m1 = survival;
        let m2 = survival;
        let m3 = survival;
        let m4 = survival;
        density.forEach((mass, i) => {
          const q = decays[i];
          m1 += mass * q;
          m2 += mass * q * q;
          m3 += mass * q * q * q;
          m4 += mass * q * q * q * q;
        });
        const third = m3 - 3 * m2 * m1 + 2 * m1 * m1 * m1;
        const fourth = m4 - 4 * m3 * m1 - 3 * m2 ** 2 + 12 * m2 * m1 ** 2 - 6 * (m1 * m1) ** 2;
        return [Math.log(m1), (m1 - m2 / m1) / 2, third / m1 / 6, -fourth / m1 / 24];
      }),
    );
    // Resampling on an even grid of gaps spares its readers a logarithm and an exponential.
    const axis = new Axis(this.gaps.lowest, 30, 0.08 * (1 - this.lambda));
    const positions = axis.points.map((gap) => this.gaps.locate(gap));
    const [below, above] = sides.map((side) => {
      const samples = new Float64Array(SERIES_TERMS * positions.length);
      for (let n = 0; n < SERIES_TERMS; n++) {
        const curve = new Curve(
          this.gaps.axis,
          Float64Array.from(side, (terms) => terms[n]),
        );
        positions.forEach((position, i) => {
          const { value } = curve.read(position);
          samples[SERIES_TERMS * i + n] =
            n === 0 ? Math.exp(value) : value * samples[SERIES_TERMS * i];
        });
      }
      return samples;
    });
    return (this.lazySeries = new Bundle(axis, below, above));
  }

  private surface([below, above]: Float64Array[]): Surface {
    return new Surface(roots, this.gaps.axis, below, above);
  }

  /** Integrates kernel(y, exp(−s)) over s. The density has an atom at s = 0, where ν > gap. */
  private mix(kernel: (y: number, decay: number) => number, of: "cdf" | "density"): Float64Array[] {
    const decays = this.distances.map((s) => Math.exp(-s));
    const kernels = Array.from(this.ys, (y) => decays.map((decay) => kernel(y, decay)));
    const atoms = this.ys.map((y) => (of === "cdf" ? 0 : kernel(y, 1)));
    return this.mixtures.map((side) => {
      const samples = new Float64Array(side.length * kernels.length);
      side.forEach((mixture, gap) => {
        const masses = mixture[of];
        for (let root = 0; root < kernels.length; root++) {
          const values = kernels[root];
          let total = atoms[root] * mixture.survival;
          for (let i = 0; i < masses.length; i++) total += masses[i] * values[i];
          samples[gap * kernels.length + root] = total;
        }
      });
      return samples;
    });
  }
}
