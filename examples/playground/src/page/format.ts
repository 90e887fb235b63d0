function formatter(options: Intl.NumberFormatOptions): (value: number) => string {
  const { format } = new Intl.NumberFormat("en-US", options);
  return (value) => format(value).replace("-", "−");
}

const USD = { style: "currency", currency: "USD", maximumFractionDigits: 0 } as const;

export const count = formatter({ maximumFractionDigits: 0 });
export const figure = formatter({ minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
export const shortCount = formatter({ notation: "compact" });
export const shortDollars = formatter({
  ...USD,
  notation: "compact",
  maximumFractionDigits: 1,
  minimumFractionDigits: 0,
});
export const dollars = formatter(USD);
export const dollarChange = formatter({ ...USD, signDisplay: "exceptZero" });
const CENTS = { ...USD, minimumFractionDigits: 2, maximumFractionDigits: 2 };
export const cents = formatter(CENTS);
export const centChange = formatter({ ...CENTS, signDisplay: "exceptZero" });
export const percent = formatter({ style: "percent" });
export const finePercent = formatter({ style: "percent", maximumSignificantDigits: 2 });
export const times = (value: number): string => `${value}×`;
export const inWords = (parts: string[]): string => new Intl.ListFormat("en-GB").format(parts);
