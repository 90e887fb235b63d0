import { mean, TwosidedError } from "@twosided/core-math";
import { crossProducts, findCollinear, requireIndependent } from "@twosided/core-math/internal";
import { findTerm, naturalRange, valuesByTerm, type Kind, type Layout } from "../design/layout";
import { addColumns } from "../design/terms";
import type { Sample } from "../likelihood/kernel";
import { columnOf } from "./coordinates";
import type { FitSettings } from "./options";

export interface Restrictions {
  /** Fixed and starting values; NaN where there is neither. */
  given: Float64Array;
  free: number[];
  limits: Map<number, number[]>;
  /** Whether the outside option was set to zero because the terms span a constant. */
  isNormalised: boolean;
}

/** Collinearity shows in this many evenly spread rows, unless it is confirmed on all of them. */
const PROBED_ROWS = 20_000;

/**
 * Throws if the free terms of the given kinds are collinear, with one another or with their constant.
 * Where `mayDropConstant`, it returns instead whether they span the constant.
 */
function checkTerms(
  { listing }: Sample,
  layout: Layout,
  free: number[],
  [constantKind, ...kinds]: Kind[],
  mayDropConstant = false,
): boolean {
  const chosen = free.map((i) => layout.parameters[i]);
  const terms = chosen.filter(({ kind }) => kinds.includes(kind));
  const constant = chosen.find(({ kind }) => kind === constantKind);
  if (terms.length === 0) return false;
  const productsOf = (isCentred: boolean, most: number): Float64Array =>
    crossProducts(
      terms.map(({ at: [cell] }) => {
        let column = columnOf(listing, layout, cell) as Float64Array;
        if (cell >= layout.hidden && cell < layout.cost) {
          column = addColumns(column.slice(), [listing.surprise[cell - layout.hidden]], [1]);
        }
        const stride = Math.ceil(column.length / most) | 1;
        const probed = stride > 1 ? column.filter((_, row) => row % stride === 0) : column;
        const centre = isCentred ? mean(probed) : 0;
        return probed.every((x) => x === probed[0]) && isCentred
          ? probed.map(() => 0)
          : probed.map((x) => x - centre);
      }),
    );
  const isSound = (products: Float64Array): boolean =>
    findCollinear(products, terms.length).dependent.length === 0;
  if (isSound(productsOf(true, PROBED_ROWS)) || isSound(productsOf(true, Infinity))) return false;
  const names = terms.map(({ term }) => term);
  requireIndependent(productsOf(false, Infinity), names);
  if (!constant && constantKind !== "outside") return false;
  if (mayDropConstant) return constant !== undefined;
  const [{ column, on }] = findCollinear(productsOf(true, Infinity), terms.length).dependent;
  const others = [constant?.term ?? "a constant", ...on.map((k) => names[k])].map(
    (name) => `"${name}"`,
  );
  const problem = `"${names[column]}" is collinear with ${others.join(", ")}`;
  throw new TwosidedError("not-identified", `${problem}. Leave one of these terms out.`);
}

export function restrict(sample: Sample, layout: Layout, settings: FitSettings): Restrictions {
  const { parameters } = layout;
  const fixed = valuesByTerm(layout, settings.fixed, "fixed");
  const start = Array.isArray(settings.start)
    ? settings.start.flatMap(({ term, estimate }) =>
        parameters.some((known) => known.term === term) ? [[term, estimate]] : [],
      )
    : Object.entries(settings.start);
  const given = valuesByTerm(layout, Object.fromEntries(start), "start").map((value, i) =>
    fixed[i] === fixed[i] ? fixed[i] : value,
  );
  const limits = new Map<number, number[]>();
  for (const [term, [low, high]] of Object.entries(settings.bounds)) {
    const i = findTerm(parameters, term, "bounds");
    const [least, most] = naturalRange(parameters[i].kind);
    const range = [Math.max(low ?? least, least), Math.min(high ?? most, most)];
    if (!(range[0] < range[1]) || fixed[i] < range[0] || fixed[i] > range[1]) {
      throw new TwosidedError("invalid-option", `Option "bounds" leaves no room for "${term}".`);
    }
    limits.set(i, range);
  }

  let free = [...fixed.keys()].filter((i) => fixed[i] !== fixed[i]);
  checkTerms(sample, layout, free, ["costConstant", "cost"]);
  checkTerms(sample, layout, free, ["price", "priceShifter"]);
  const { outsideOption } = sample.design;
  const isNormalised = checkTerms(
    sample,
    layout,
    free,
    ["outside", "price", "utility"],
    outsideOption,
  );
  if (isNormalised) [given[0], free] = [0, free.slice(1)];
  return { given, free, limits, isNormalised };
}
