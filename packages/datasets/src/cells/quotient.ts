/** Dekker's factor, which splits a double into two halves whose products are exact. */
const SPLITTER = 2 ** 27 + 1;

/**
 * The double nearest to (high + low) / divisor, or NaN if that lies too near a tie to tell. `high` and
 * `low` are whole, and `high` is 0 or the larger.
 *
 * With q the rough quotient, q · divisor = product + error exactly (Dekker 1971). So the remainder
 * (high − product) + low − error is good to many digits, and so is the correction that it gives.
 */
export function nearestQuotient(high: number, low: number, divisor: number): number {
  const rough = (high + low) / divisor;
  const product = rough * divisor;
  const roughHead = SPLITTER * rough - (SPLITTER * rough - rough);
  const divisorHead = SPLITTER * divisor - (SPLITTER * divisor - divisor);
  const roughTail = rough - roughHead;
  const divisorTail = divisor - divisorHead;
  const error =
    roughHead * divisorHead -
    product +
    roughHead * divisorTail +
    roughTail * divisorHead +
    roughTail * divisorTail;
  const correction = (high - product + low - error) / divisor;
  const nearest = rough + correction * (1 - 1e-6);
  return nearest === rough + correction * (1 + 1e-6) ? nearest : NaN;
}
