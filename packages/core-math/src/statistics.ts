/** The sum, added in index order, so that its rounding is repeatable. */
export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** The mean, or NaN if there are no values. */
export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** The sample standard deviation, with n − 1 degrees of freedom. */
export function standardDeviation(values: ArrayLike<number>): number {
  const centre = mean(values);
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - centre) ** 2;
  return Math.sqrt(squares / (values.length - 1));
}

/** Quantiles by linear interpolation, as in R and NumPy. They are NaN when there are no values. */
export function quantiles(values: ArrayLike<number>, probabilities: number[]): number[] {
  const sorted = new Float64Array(values).sort();
  return probabilities.map((probability) => {
    const position = probability * (sorted.length - 1);
    const below = sorted[Math.floor(position)];
    if (!Number.isFinite(below)) return below ?? NaN;
    return below + (position % 1) * (sorted[Math.ceil(position)] - below);
  });
}

/** The quantile at one half, as {@link quantiles} gives it. */
export function median(values: ArrayLike<number>): number {
  return quantiles(values, [0.5])[0];
}
