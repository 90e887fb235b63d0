import { line, type ScaleOptions } from "@observablehq/plot";
import type { Learner } from "../models/learner";
import { showChart } from "../page/chart";
import { say, showTable } from "../page/dom";
import { dollars, finePercent, inWords, shortCount, shortDollars } from "../page/format";

const DECADES = [1, 10, 100, 1e3, 1e4, 1e5, 1e6];
const COLOURS = ["blue", "orange", "green", "purple"];

export function learnerColours(learners: Learner[]): Record<string, string> {
  return Object.fromEntries(learners.map(({ name }, index) => [name, COLOURS[index]]));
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
    marks: [line(points, { x: "served", y: "regret", stroke: "name", strokeWidth: 2.2 })],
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
