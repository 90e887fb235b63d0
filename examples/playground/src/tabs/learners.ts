import { line, type Line, type ScaleOptions } from "@observablehq/plot";
import type { Learner } from "../models/learner";
import { showChart } from "../page/chart";
import type { Slider } from "../page/controls";
import { say, showTable } from "../page/dom";
import { count, dollars, finePercent, inWords, shortCount, shortDollars } from "../page/format";

const DECADES = [1, 10, 100, 1e3, 1e4, 1e5, 1e6];
const COLOURS = ["blue", "orange", "green", "purple"];

/** Each line is thinner than those drawn before it, and has gaps, so that none can hide another. */
const STROKES = [
  { strokeWidth: 5 },
  { strokeWidth: 3.5, strokeDasharray: "14 7" },
  { strokeWidth: 2.5, strokeDasharray: "8 5" },
  { strokeWidth: 2, strokeDasharray: "3 4" },
];

/** A line for each name, from the points of that `name`. */
export function namedLines(
  names: string[],
  points: { name: string }[],
  place: { x: string; y: string },
): Line[] {
  return names.map((name, index) =>
    line(
      points.filter((point) => point.name === name),
      { ...place, ...STROKES[index], stroke: "name", strokeLinecap: "butt" },
    ),
  );
}

export function learnerColours(learners: Learner[]): Record<string, string> {
  return Object.fromEntries(learners.map(({ name }, index) => [name, COLOURS[index]]));
}

/** The slider that both learners' tabs have for the length of a run. */
export function runLength(label: string, hint: string): Slider {
  return { label, hint, range: [5000, 50_000], step: 5000, opening: 20_000, reading: count };
}

export function randomDraw(hint: string): Slider {
  return {
    label: "Random draw",
    hint: `${hint} One run is one draw of luck.`,
    range: [1, 20],
    step: 1,
    opening: 1,
    reading: count,
  };
}

/** Fills a panel's verdict, its chart of regret and its table. */
export function showLearners(
  panel: HTMLElement,
  learners: Learner[],
  { served, scale }: { served: string; scale: "log" | "linear" },
): void {
  const losses = learners.map(({ name, lostShare }) => `${name} ${finePercent(lostShare)}`);
  say(
    panel,
    `The share of the best possible revenue that each lost in this run: ${inWords(losses)}.`,
  );
  const points = learners.flatMap(({ name, path }) => path.map((point) => ({ name, ...point })));
  const axis = (key: "served" | "regret"): ScaleOptions => {
    const values = points.map((point) => point[key]);
    const isInRange = (tick: number): boolean =>
      tick >= Math.min(...values) && tick <= Math.max(...values);
    return { type: scale, ticks: scale === "log" ? DECADES.filter(isInRange) : 4 };
  };
  showChart(`#${panel.id}-regret`, {
    description:
      "Lines of the revenue that each learner has lost. “The numbers”, below, lists the totals.",
    colours: learnerColours(learners),
    height: 280,
    marginLeft: 54,
    marginBottom: 42,
    x: { ...axis("served"), label: served, tickFormat: shortCount },
    y: {
      ...axis("regret"),
      label: null,
      tickFormat: shortDollars,
      grid: true,
      nice: scale === "linear",
    },
    marks: namedLines(
      learners.map(({ name }) => name),
      points,
      { x: "served", y: "regret" },
    ),
  });
  showTable(
    `#${panel.id}-table`,
    "Revenue lost",
    ["Learner", "Revenue lost", "Share of the best"],
    learners.map(({ name, lostShare, path }) => [
      name,
      dollars(path[path.length - 1].regret),
      finePercent(lostShare),
    ]),
  );
}
