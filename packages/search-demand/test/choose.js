/** Marks the row with the highest utility as purchased, unless the outside option is better. */
export function choose(rows, outside = -Infinity) {
  const best = Math.max(outside, ...rows.map(({ utility }) => utility));
  return rows.map((row) => ({ ...row, purchased: +(row.utility === best) }));
}
