import { line } from "@observablehq/plot";
import type { Learner } from "../models/learner";
import { showChart } from "../page/chart";
import { say, showTable } from "../page/dom";
import { dollars, finePercent, inWords, shortCount, shortDollars } from "../page/format";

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
  const axis = {
    type: scale,
    ticks: scale === "log" ? [1, 2, 3, 4, 5, 6].map((power) => 10 ** power) : 4,
  };
  showChart(`#${panel.id}-regret`, {
    description:
      "Lines of the revenue that each learner has lost. “The numbers”, below, lists the totals.",
    colours: learnerColours(learners),
    height: 280,
    marginLeft: 54,
    marginBottom: 42,
    x: { ...axis, label: served, tickFormat: shortCount },
    y: { ...axis, label: null, tickFormat: shortDollars, grid: true, nice: true },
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
