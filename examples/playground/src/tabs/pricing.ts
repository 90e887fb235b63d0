import type { learnPrices, PricingState } from "../models/pricing";
import { showChart } from "../page/chart";
import { connect } from "../page/connect";
import { find } from "../page/dom";
import { dollars, inWords, percent } from "../page/format";
import { startLab, type Controls, type Lab } from "../page/lab";
import { learnerColours, namedLines, randomDraw, runLength, showLearners } from "./learners";

const epsilonAt = (logEpsilon: number): number => Number((10 ** logEpsilon).toPrecision(2));

interface Settings {
  logEpsilon: number;
  customers: number;
  seed: number;
}

const controls: Controls<Settings> = {
  logEpsilon: {
    label: "Privacy budget ε",
    hint: "A smaller ε is a stronger promise, and needs more noise. At ε = 1, one customer’s data can make any outcome at most about 2.7 times as likely; at 0.1, 1.1 times.",
    range: [-1, 1],
    step: 0.25,
    opening: 0,
    reading: (value) => String(epsilonAt(value)),
  },
  customers: runLength("Customers", "Each arrives once, sees one price, and buys or leaves."),
  seed: randomDraw("Other customers and other noise."),
};

function describeUnlearned(names: string[]): string {
  if (names.length === 0) return "";
  return `${inWords(names)} learned nothing in this run: the noise is too large for so few customers, so the seller never formed an estimate, and stayed at or around its opening price. That can lose less than a larger ε does, where the seller experiments and acts on poor estimates. It is no gain from privacy.`;
}

function showPrices({ learners, unlearned, prices }: PricingState): void {
  const ends = prices
    .filter(({ loyalty }) => loyalty === 0 || loyalty === 1)
    .map(({ name, loyalty, price }) => `${name}, ${percent(loyalty)} loyal: ${dollars(price)}.`);
  const drawn = learners.filter(({ name }) => !unlearned.includes(name));
  const colours = learnerColours(learners);
  showChart("#pricing-prices", {
    description: `Lines of price against loyalty. ${ends.join(" ")}`,
    colours: {
      ...Object.fromEntries(drawn.map(({ name }) => [name, colours[name]])),
      Truth: "ink",
    },
    height: 260,
    marginLeft: 48,
    marginBottom: 42,
    x: { label: "Loyalty", ticks: 4, tickFormat: percent },
    y: { domain: [0, 100], label: null, ticks: 4, tickFormat: dollars, grid: true },
    marks: namedLines([...Object.keys(colours), "Truth"], prices, { x: "loyalty", y: "price" }),
  });
}

export function startPricing(panel: HTMLElement): Lab<Settings> {
  const simulator = connect<typeof learnPrices>(
    new Worker(new URL("../workers/pricing.ts", import.meta.url), { type: "module" }),
  );
  return startLab(panel, {
    controls,
    compute: ({ logEpsilon, ...rest }: Settings) =>
      simulator.call((learn) => learn({ ...rest, epsilon: epsilonAt(logEpsilon) })),
    show(state) {
      showLearners(panel, state.learners, { served: "Customers", scale: "log" });
      find("#pricing-unlearned").textContent = describeUnlearned(state.unlearned);
      showPrices(state);
    },
  });
}
