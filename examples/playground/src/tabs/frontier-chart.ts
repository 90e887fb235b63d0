import { arrow, dot, line, ruleX, ruleY, text } from "@observablehq/plot";
import type { Choices } from "../models/designers";
import type { RankerPoint } from "../models/frontier";
import { showChart } from "../page/chart";
import { dollarChange, percent, times } from "../page/format";
import { SIDES } from "./gains";

const EFFICIENT = "On the frontier";
const BEATEN = "Beaten by another";
const TODAY = "Today";
const NAIVE = "Ignores repricing";
const BEST = "Foresees repricing";

/** The visitors' gain against another side's, for each ranker that has an equilibrium. */
export function showFrontier(
  side: "hotels" | "platform",
  points: RankerPoint[],
  { naive, best }: Choices,
): void {
  const rows = points.flatMap((point) =>
    point.repriced ? { ...point, x: point.repriced.visitors, y: point.repriced[side] } : [],
  );
  const ring = (point: RankerPoint, name: string, r: number): ReturnType<typeof dot> =>
    dot(point.repriced ? [point.repriced] : [], {
      x: "visitors",
      y: side,
      r,
      stroke: () => name,
      strokeWidth: 2.5,
    });
  const place = { x: "x", y: "y" };
  const hope = { x1: naive.held.visitors, y1: naive.held[side] };
  const outcome = { x2: naive.repriced?.visitors, y2: naive.repriced?.[side] };
  showChart(`#frontier-${side}`, {
    description: `Each ranker’s gain to visitors against its gain to the ${side}. “The numbers”, below, lists them.`,
    colours: {
      [EFFICIENT]: "blue",
      [BEATEN]: "grey",
      [TODAY]: "ink",
      [NAIVE]: "orange",
      [BEST]: "green",
    },
    height: 330,
    marginTop: 30,
    marginLeft: 44,
    marginBottom: 42,
    x: {
      label: "Visitors’ gain",
      ticks: 5,
      tickFormat: dollarChange,
      insetLeft: 48,
      insetRight: 18,
    },
    y: {
      label: `Gain to the ${SIDES[side].toLowerCase()}`,
      ticks: 5,
      tickFormat: dollarChange,
      inset: 18,
    },
    marks: [
      ruleX([0], { stroke: "var(--line)" }),
      ruleY([0], { stroke: "var(--line)" }),
      line(rows, { ...place, z: "personalisation", stroke: "var(--grey)", strokeWidth: 1 }),
      dot(rows, { ...place, r: 4, fill: (row) => (row.isEfficient ? EFFICIENT : BEATEN) }),
      dot([[0, 0]], { symbol: "square", r: 6, fill: () => TODAY }),
      arrow([{ ...hope, ...outcome }], {
        x1: "x1",
        y1: "y1",
        x2: "x2",
        y2: "y2",
        stroke: () => NAIVE,
        bend: -18,
        insetEnd: 10,
      }),
      dot([hope], { x: "x1", y: "y1", r: 3, fill: () => NAIVE }),
      ring(naive, NAIVE, 7.5),
      ring(best, BEST, 11),
      text(rows, {
        ...place,
        filter: (row) => row.priceWeight === 0,
        text: (row) => percent(row.personalisation),
        textAnchor: "end",
        dx: -14,
      }),
      text(rows, {
        ...place,
        filter: (row) => row.personalisation === 1 && [0, 1].includes(row.priceWeight),
        text: (row) => times(row.priceWeight),
        textAnchor: "start",
        dx: 10,
        dy: -6,
      }),
    ],
  });
}
