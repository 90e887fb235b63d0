import { marketError, productError, type Names, type Numbers } from "./inputs";

export type Rule = [test: (value: number) => boolean, expected: string];
const FINITE: Rule = [Number.isFinite, "a finite number"];

export function requireLength(names: Names, option: string, values: ArrayLike<unknown>): void {
  const count = names.products.length;
  const problem = `"${option}" has ${values.length} values for ${count} products`;
  if (values.length < count) throw productError(names, values.length, problem);
  if (values.length > count) throw marketError(names.id, problem);
}

/** An option's value for each product, checked. */
export function byProduct(
  names: Names,
  option: string,
  values: Numbers,
  rule = FINITE,
): Float64Array {
  const expanded = new Float64Array(names.products.length);
  if (typeof values !== "number") requireLength(names, option, values);
  for (let product = 0; product < expanded.length; product++) {
    const value = typeof values === "number" ? values : values[product];
    if (typeof value !== "number" || !rule[0](value)) {
      const shown = typeof value === "string" ? `"${value}"` : value;
      throw productError(names, product, `"${option}" is ${shown}, not ${rule[1]}`);
    }
    expanded[product] = value;
  }
  return expanded;
}
