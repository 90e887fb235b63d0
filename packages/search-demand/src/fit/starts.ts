import { Random, TwosidedError } from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";
import { KIND_CELLS, KIND_COST, KIND_ODDS, PRICE, toStructure, type Kind } from "../design/layout";
import { Coordinates } from "./coordinates";
import type { Estimation, Optimum } from "./estimation";
import type { Restrictions } from "./restrictions";
import { maximise } from "./stages";

/** Each further kind starts rarer than the last, and quicker to click. Equal kinds would be a saddle. */
function kindStart(cell: number): number {
  const step = { [KIND_ODDS]: -2, [KIND_COST]: -1 }[cell % KIND_CELLS] ?? 0;
  return step * Math.floor(1 + cell / KIND_CELLS);
}

/** Fills in the values that are NaN. Half of all searches would have a click at these. */
function withDefaultStart(
  { layout, moments, state }: Estimation,
  given: Float64Array,
): Float64Array {
  const { parameters, random } = layout;
  const isGumbel = state.design.errors === "gumbel";
  const stated = given[parameters.findIndex(({ kind }) => kind === "lambda")];
  const lambda = isGumbel ? stated || 0.3 : 0.5;
  const length = state.listing.price.length / state.conditions.length;
  const shift = (...kinds: Kind[]): number =>
    parameters.reduce(
      (total, { kind, at }, i) =>
        total + (kinds.includes(kind) ? (given[i] || 0) * moments.centre[at[0]] : 0),
      0,
    );
  const outside = 0.8 + lambda * Math.log(length) + shift("price", "utility");
  const defaults: Partial<Record<Kind, number>> = {
    outside,
    discovery: outside + 0.5,
    discoverySlope: -0.3,
    costConstant: (isGumbel ? -1 : -2) - shift("cost"),
    lambda,
  };
  return given.map((value, i) => {
    const { kind, at } = parameters[i];
    if (value === value) return value;
    if (kind === "kindOdds" || kind === "kindShift") return kindStart(at[0] - layout.kinds);
    if (kind !== "sd") return defaults[kind] ?? 0;
    return random[at[0]] === PRICE ? 0.4 : (0.5 * lambda) / moments.spread[random[at[0]]];
  });
}

/** Moves each free parameter by a normal draw, of half a standardised unit. */
function scatter(
  estimation: Estimation,
  values: Float64Array,
  { free, limits }: Restrictions,
  random: Random,
): Float64Array {
  const { layout, moments } = estimation;
  const freedom = { free, limits, isSymmetric: false, selection: layout.random.map(() => 0) };
  const coordinates = new Coordinates(layout, moments, freedom, values);
  const { start, lower, upper } = coordinates;
  for (let spread = 0.5; ; spread *= 0.9) {
    const point = start.map((x, i) => clamp(x + spread * random.normal(), lower[i], upper[i]));
    const moved = coordinates.values(point);
    if (toStructure(layout, moved) || spread < 1e-3) return moved;
  }
}

/** Maximises from each start, and returns the optima from the best down. */
export async function maximiseFromStarts(
  estimation: Estimation,
  restrictions: Restrictions,
): Promise<Optimum[]> {
  const { settings, layout, products } = estimation;
  const first = withDefaultStart(estimation, restrictions.given);
  if (!toStructure(layout, first)) {
    throw new TwosidedError(
      "invalid-option",
      'No distribution has the correlations in "fixed" and "start".',
    );
  }
  const isWarm = Array.isArray(settings.start) && !restrictions.given.includes(NaN);
  const optima = [await maximise(estimation, first, restrictions, isWarm)];
  // Only under one prior can the starts be compared.
  if (products && settings.starts > 1) products.holdsVariances = true;
  for (let start = 1; start < settings.starts; start++) {
    const values = scatter(
      estimation,
      first,
      restrictions,
      Random.fromSeed(settings.seed, "start", start),
    );
    optima.push(await maximise(estimation, values, restrictions, false));
  }
  const [{ effects }] = optima.sort((a, b) => a.value - b.value);
  if (effects) products?.place(effects);
  return optima;
}
