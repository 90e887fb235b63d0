import { line } from "@observablehq/plot";
import type { learnPrices, PricingState } from "../models/pricing";
import { showChart } from "../page/chart";
import { connect } from "../page/connect";
import { count, dollars, percent } from "../page/format";
import { startLab } from "../page/lab";
import { learnerColours, showLearners } from "./learners";

const epsilonAt = (logEpsilon: number): number => Number((10 ** logEpsilon).toPrecision(2));

function showPrices({ learners, prices }: PricingState): void {
  const ends = prices
    .filter(({ loyalty }) => loyalty === 0 || loyalty === 1)
    .map(({ name, loyalty, price }) => `${name}, ${percent(loyalty)} loyal: ${dollars(price)}.`);
  const isTruth = ({ name }: { name: string }): boolean => name === "Truth";
  const place = { x: "loyalty", y: "price", stroke: "name", strokeWidth: 2.2 };
  showChart("#pricing-prices", {
    description: `Lines of price against loyalty. ${ends.join(" ")}`,
    colours: { ...learnerColours(learners), Truth: "ink" },
    height: 260,
    marginLeft: 48,
    marginBottom: 42,
    x: { label: "Loyalty", ticks: 4, tickFormat: percent },
    y: { domain: [0, 100], label: null, ticks: 4, tickFormat: dollars, grid: true },
    marks: [
      line(prices, { ...place, filter: (row) => !isTruth(row) }),
      line(prices, { ...place, filter: isTruth, strokeDasharray: "2 6" }),
    ],
  });
}

export function startPricing(panel: HTMLElement): void {
  const simulator = connect<typeof learnPrices>(
    new Worker(new URL("../workers/pricing.ts", import.meta.url), { type: "module" }),
  );
  startLab(panel, {
    readings: { logEpsilon: (value) => String(epsilonAt(value)), customers: count, seed: count },
    compute: ({ logEpsilon, ...rest }) =>
      simulator.call((learn) => learn({ ...rest, epsilon: epsilonAt(logEpsilon) })),
    show(state) {
      showLearners(panel, state.learners, { served: "Customers", scale: "log" });
      showPrices(state);
    },
  });
}
