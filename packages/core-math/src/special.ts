import erfc from "@stdlib/math-base-special-erfc";
import erfcinv from "@stdlib/math-base-special-erfcinv";
import erfcx from "@stdlib/math-base-special-erfcx";

/** The mean of a standard Gumbel. */
export const EULER_GAMMA = 0.5772156649015329;

/** The standard normal density, exp(−x² / 2) / √(2π). */
export function normalDensity(x: number): number {
  return Math.exp(-0.5 * x * x) / Math.sqrt(2 * Math.PI);
}

/** Φ(x), the standard normal distribution function: erfc(−x / √2) / 2. */
export function normalCdf(x: number): number {
  return 0.5 * erfc(-x / Math.SQRT2);
}

/** log Φ(x), accurate in both tails. For x ≤ 0 it is log(erfcx(−x / √2) / 2) − x² / 2, which cannot underflow. */
export function logNormalCdf(x: number): number {
  if (x > 0) return Math.log1p(-normalCdf(-x));
  return Math.log(0.5 * erfcx(-x / Math.SQRT2)) - 0.5 * x * x;
}

/** The inverse of {@link normalCdf}: −√2 · erfc⁻¹(2 · probability). */
export function normalQuantile(probability: number): number {
  return -Math.SQRT2 * erfcinv(2 * probability);
}

/** The logistic function, 1 / (1 + e⁻ˣ). */
export function logistic(x: number): number {
  return 1 / (1 + Math.exp(-x));
}

/** log(1 + eˣ), without overflow. */
export function softplus(x: number): number {
  return Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
}

/**
 * base^exponent, for a base above 0. The last bit of `**` differs between versions of Node, and a
 * tree's splits can turn on it. Their `exp` and `log` agree.
 */
export function power(base: number, exponent: number): number {
  return Math.exp(exponent * Math.log(base));
}
