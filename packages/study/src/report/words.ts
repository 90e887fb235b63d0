import { formatNumber } from "@twosided/report";
import type { Words } from "../config/schema";

export function capitalised(text: string): string {
  return text.replace(/^./u, (first) => first.toUpperCase());
}

/** A symbol stands before the amount, and a code after it. */
export function money(amount: number, { currency = "" }: Words): string {
  return /\p{L}$/u.test(currency)
    ? `${formatNumber(amount)} ${currency}`
    : currency + formatNumber(amount);
}

/** A heading, with the currency if it is known. */
export function inCurrency(heading: string, { currency }: Words): string {
  return currency ? `${heading} (${currency})` : heading;
}

export function revenueName({ purchase }: Words): string {
  return `${purchase[0]} revenue`;
}

export function profitName({ seller }: Words): string {
  return `${seller[0]} profit`;
}

export function perPrice({ per }: Words): string {
  return per ? ` per ${per}` : "";
}

/** The decimal places that show an amount of this size to three digits. */
export function moneyDigits(typical: number | null): number {
  const size = Math.abs(typical ?? 0);
  return size >= 100 || !size ? 0 : size >= 10 ? 1 : 2;
}
