// The page's own thread loads no package: zod's probe for `eval` would break its security policy.
export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/**
 * Whole numbers that add up to `total`, by the largest remainder. Each is within 1 of its part.
 * @param total by default, the parts' sum to the nearest whole number
 */
export function roundParts(parts: number[], total = Math.round(sum(parts))): number[] {
  const whole = parts.map(Math.floor);
  const missing = total - sum(whole);
  const remainder = (index: number): number => parts[index] - whole[index];
  const raised = [...parts.keys()].sort((a, b) => remainder(b) - remainder(a)).slice(0, missing);
  return whole.map((value, index) => value + Number(raised.includes(index)));
}
