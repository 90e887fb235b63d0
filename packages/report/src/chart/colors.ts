/** Okabe and Ito's colours, then some of Tol's. Colour-blind readers can tell those of each set apart. */
export const PALETTE = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#332288",
  "#999933",
  "#882255",
  "#44aa99",
  "#663300",
  "#aa4499",
];
/** For a chart with no series, whose colour means nothing. */
export const NEUTRAL = "#5b6470";
export const INK = "#222";

/**
 * One colour for each series of a page. Where there are more series than colours, those that share
 * one stand as far apart as they can.
 * @param charts the names of each chart's series, in the page's order
 */
export function assignColors(charts: string[][]): Map<string, string> {
  const places = new Map<string, number[]>();
  charts.forEach((names, place) => {
    for (const name of names) places.set(name, [...(places.get(name) ?? []), place]);
  });
  const taken = PALETTE.map(() => new Set<number>());
  const colors = new Map<string, string>();
  for (const [name, own] of places) {
    const distances = taken.map((others) =>
      Math.min(...[...others].flatMap((other) => own.map((place) => Math.abs(place - other)))),
    );
    const farthest = Math.max(...distances);
    const index = farthest > 0 ? distances.indexOf(farthest) : colors.size % PALETTE.length;
    for (const place of own) taken[index].add(place);
    colors.set(name, PALETTE[index]);
  }
  return colors;
}
