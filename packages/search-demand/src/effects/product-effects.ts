// Product j adds λ s_j to the utility that is seen, and q_j to what a click reveals. The effects (s_j,
// q_j) are normal around their prior means, with the diagonal covariance T. Measured from those means,
// they and the coefficients maximise
//   log-likelihood − scale · Σ_j (s_j² / T_s + q_j² / T_q) / 2.
// Symbols: docs/notation.md#sequential-search.
import { MIN_CURVATURE } from "../fit/covariance";
import { posteriorBlocks } from "./blocks";
import { correctionOf, scoreBlocks, type Correction } from "./curvature";
import { project, type Constraint, type Projection } from "./projection";
import type { EffectRows } from "./rows";
import { estimateVariances, gatherEvidence, LEAST_VARIANCE } from "./variances";

const FIRST_VARIANCES = [0.5, 0.05];
/** A variance is revised if it would move by more than this share of itself, and of its standard error. */
const LEAST_CHANGE = 0.1;
const LEAST_ERRORS = 0.25;

/** Product effects with a normal prior, as a fit carries them from one climb to the next. */
export class ProductEffects {
  /** Two for each product, around their prior mean. */
  effects: Float64Array;
  variances: number[];
  holdsVariances: boolean;
  /** Whether the effects are near their estimates. */
  isWarm = false;
  /** A block for each product, once it has been measured. */
  information: Float64Array;
  correction?: Correction;
  private response?: Float64Array;

  /**
   * @param scale the mean weight of a unit, by which the likelihood is multiplied
   * @param variances if given, these are held
   */
  constructor(
    readonly rows: EffectRows,
    readonly scale: number,
    variances?: number[],
  ) {
    this.effects = new Float64Array(2 * rows.productCount);
    this.information = new Float64Array(3 * rows.productCount);
    this.variances = (variances ?? FIRST_VARIANCES).map((x) => Math.max(x, LEAST_VARIANCE));
    this.holdsVariances = variances !== undefined;
  }

  /** Minus the log of the prior's density, apart from a constant. */
  get penalty(): number {
    const { effects, variances, scale } = this;
    let squares = 0;
    for (let i = 0; i < effects.length; i++)
      squares += (effects[i] * effects[i]) / variances[i & 1];
    return (scale * squares) / 2;
  }

  /** A block for each product: the covariance of its effects, given the coefficients. */
  get posterior(): Float64Array {
    return posteriorBlocks(this.information, this.variances);
  }

  /** Sets the effects, and writes them in the rows. */
  place(effects: Float64Array): void {
    const { product } = this.rows;
    const [seen, revealed] = this.rows.effects;
    this.effects = effects;
    for (let row = 0; row < product.length; row++) {
      seen[row] = effects[2 * product[row]];
      revealed[row] = effects[2 * product[row] + 1];
    }
  }

  /** Takes in each row's information, and returns better variances unless these have settled. */
  learn(byRow: Float64Array): number[] | undefined {
    const evidence = gatherEvidence(this.rows, byRow, this.effects);
    this.information = evidence.information;
    this.correction = correctionOf(scoreBlocks(this.rows), this.information);
    if (this.holdsVariances) return undefined;
    const { variances, errors } = estimateVariances(evidence, this.variances);
    const isMoved = variances.some(
      (variance, part) =>
        Math.abs(variance - this.variances[part]) >
        Math.max(LEAST_CHANGE * variance, Math.min(LEAST_ERRORS * errors[part], 0.01)),
    );
    return isMoved ? variances : undefined;
  }

  /** @param scores those of the units in the last pass, by coordinate. They are overwritten. */
  project(scores: Float64Array, constraint: Constraint | undefined, tolerance: number): Projection {
    const { variances, response: guess } = this;
    const found = project(this.rows, scores, { variances, constraint, tolerance, guess });
    const size = Math.sqrt(found.information.length);
    for (let i = 0; i < size; i++) found.information[i * size + i] += MIN_CURVATURE;
    this.response = found.response;
    return found;
  }
}
