/** A number with thousands separators, to `digits` decimal places or else four significant digits. */
export function formatNumber(value: number, digits?: number): string {
  const magnitude = Math.abs(value);
  if (digits === undefined && magnitude > 0 && magnitude < 1e-4) return value.toExponential(2);
  const places = digits ?? (magnitude >= 1000 ? 0 : undefined);
  const precision =
    places === undefined
      ? { maximumSignificantDigits: 4 }
      : { minimumFractionDigits: places, maximumFractionDigits: places };
  return value.toLocaleString("en-US", { ...precision, signDisplay: "negative" });
}
