import { choose, type Choices, type Objective } from "../models/designers";
import type { RankerPoint, traceFrontier } from "../models/frontier";
import type { Gains } from "../models/gains";
import { connect } from "../page/connect";
import { find, say, showTable } from "../page/dom";
import { centChange, cents, percent, times } from "../page/format";
import { startLab, type Lab } from "../page/lab";
import { showFrontier } from "./frontier-chart";
import { shownGains } from "./gains";

const OBJECTIVES: Record<Objective, string> = {
  visitors: "Visitors",
  hotels: "Hotels",
  platform: "The platform",
  together: "All three together",
};
const COLUMNS = Object.keys(OBJECTIVES) as Objective[];

const inFull = ({ personalisation, priceWeight }: RankerPoint): string =>
  `${percent(personalisation)} personalisation and ${times(priceWeight)} weight on price`;
const inBrief = ({ personalisation, priceWeight }: RankerPoint): string =>
  `${percent(personalisation)}, ${times(priceWeight)}`;
const gainTo = (side: Objective, gains: Gains | null): string =>
  gains ? centChange(shownGains(gains)[side]) : "not found";

/** In words, since a line may break after a minus sign. */
function outcomeFor(side: Objective, gains: Gains | null): string {
  if (!gains) return "no equilibrium";
  const gain = shownGains(gains)[side];
  return `a ${gain < 0 ? "loss" : "gain"} of ${cents(Math.abs(gain))}`;
}

function describe(objective: Objective, { naive, best }: Choices): string {
  const side = OBJECTIVES[objective].toLowerCase();
  const mistake = `To serve ${side}, a designer who ignored repricing would choose ${inFull(naive)}, and expect ${outcomeFor(objective, naive.held)} for each search. Once hotels reprice, the result is ${outcomeFor(objective, naive.repriced)}.`;
  return best === naive
    ? `${mistake} One who foresaw that would choose the same.`
    : `${mistake} One who foresaw that would choose ${inFull(best)}, for ${outcomeFor(objective, best.repriced)}.`;
}

function describeTies(objective: Objective, { nearNaive }: Choices): string {
  if (nearNaive.length === 0) return "";
  const others = nearNaive.map(
    (point) => `${inFull(point)}, which ends in ${outcomeFor(objective, point.repriced)}`,
  );
  return `The first choice is close. At the old prices she could hardly tell it from ${others.join("; or from ")}.`;
}

function showRankers(points: RankerPoint[], key: "held" | "repriced", heading: string): void {
  showTable(
    `#frontier-${key}`,
    heading,
    [heading, "Visitors", "Hotels", "Platform", "Together"],
    points.map((point) => [
      `${inBrief(point)}${key === "repriced" && point.isEfficient ? " ●" : ""}`,
      ...COLUMNS.map((side) => gainTo(side, point[key])),
    ]),
  );
}

export function startFrontier(panel: HTMLElement): Lab<{ objective: Objective }> {
  const tracer = connect<typeof traceFrontier>(
    new Worker(new URL("../workers/frontier.ts", import.meta.url), { type: "module" }),
  );
  const traced = tracer.call((trace) => trace()).finally(tracer.stop);
  return startLab(panel, {
    controls: {
      objective: {
        label: "The designer serves",
        hint: "She picks the ranker that gives this side the largest gain.",
        choices: OBJECTIVES,
        opening: "visitors",
      },
    },
    compute: async ({ objective }: { objective: Objective }) => ({
      objective,
      points: await traced,
    }),
    show({ objective, points }) {
      const choices = choose(points, objective);
      say(panel, describe(objective, choices));
      find("#frontier-ties").textContent = describeTies(objective, choices);
      showFrontier("hotels", points, choices);
      showFrontier("platform", points, choices);
      showRankers(points, "repriced", "After hotels reprice");
      showRankers(points, "held", "At the old prices");
    },
  });
}
