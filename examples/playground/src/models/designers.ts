// Which ranker a designer would choose, with and without a thought for the hotels' repricing.
import type { RankerPoint } from "./frontier";
import type { Gains } from "./gains";

export type Objective = "visitors" | "hotels" | "platform" | "together";

export interface Choices {
  /** The best at the old prices. */
  naive: RankerPoint;
  /** Other rankers that are too close to it, at the old prices, for the simulation to tell apart. */
  nearNaive: RankerPoint[];
  /** The best once hotels reprice. */
  best: RankerPoint;
}

/** In dollars for one search. */
const CLOSE = 0.25;

export function choose(points: RankerPoint[], objective: Objective): Choices {
  const worth = (gains: Gains | null): number => {
    if (!gains) return -Infinity;
    return objective === "together"
      ? gains.visitors + gains.hotels + gains.platform
      : gains[objective];
  };
  const bestBy = (key: "held" | "repriced"): RankerPoint =>
    points.reduce((best, point) => (worth(point[key]) > worth(best[key]) ? point : best));
  const naive = bestBy("held");
  const nearNaive = points.filter(
    (point) => point !== naive && worth(point.held) > worth(naive.held) - CLOSE,
  );
  return { naive, nearNaive, best: bestBy("repriced") };
}
