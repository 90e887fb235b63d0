import type { Gains, MarketState, solveTown } from "../models/market";
import { REFERENCE } from "../models/settings";
import { connect, wasStopped, type Connection } from "../page/connect";
import { find, say, showTable } from "../page/dom";
import { dollarChange, dollars, inWords, percent, times } from "../page/format";
import { startLab } from "../page/lab";
import { gainRows, showGains, showPrices, showTopSlots } from "./market-charts";

const FAILURES = {
  "not-converged": "the search for prices did not settle",
  "not-equilibrium": "at the prices where the search settled, a hotel still gains by moving",
};

function describeGains({ visitors, hotels, platform }: Gains): string {
  const clause = (who: string, gain: number, ending = ""): string =>
    Math.abs(gain) < 0.5
      ? `${who} break${ending} even`
      : `${who} ${gain > 0 ? "gain" : "lose"}${ending} ${dollars(Math.abs(gain))}`;
  return inWords([
    clause("visitors", visitors),
    clause("hotels", hotels),
    clause("the platform", platform, "s"),
  ]);
}

function describe({ status, held, repriced }: MarketState): string {
  const outcome = repriced
    ? `For each search, once hotels reprice, ${describeGains(repriced)}.`
    : `No equilibrium found: ${FAILURES[status as keyof typeof FAILURES]}.`;
  return `${outcome} At the old prices, ${describeGains(held)}.`;
}

function showTables({ held, repriced, hotels }: MarketState): void {
  const none = "Not found";
  const after = repriced && gainRows(repriced);
  showTable(
    "#market-gains-table",
    "Gains",
    ["Gain for each search", "At the old prices", "After hotels reprice"],
    gainRows(held).map(({ who, gain }, row) => [
      who,
      dollarChange(gain),
      after ? dollarChange(after[row].gain) : none,
    ]),
  );
  showTable(
    "#market-prices-table",
    "Prices",
    ["Hotel", "Stars", "Reference price", "New price"],
    hotels.map(({ name, stars, referencePrice, price }) => [
      name,
      String(stars),
      dollars(referencePrice),
      price === null ? none : dollars(price),
    ]),
  );
}

function startSolver(): Connection<typeof solveTown> {
  return connect(new Worker(new URL("../workers/market.ts", import.meta.url), { type: "module" }));
}

export function startMarket(panel: HTMLElement): void {
  const solver = startSolver();
  const longerButton = find("#market-longer");
  let lastSettings = REFERENCE;
  /** A longer search has a worker of its own, so that it never holds up the sliders. */
  let longerSolver: typeof solver | undefined;

  function show(state: MarketState): void {
    say(panel, describe(state), { isProblem: !state.repriced });
    showGains(state);
    showPrices(state);
    showTopSlots(state);
    showTables(state);
  }

  async function searchLonger(): Promise<void> {
    const { call, stop } = (longerSolver = startSolver());
    longerButton.hidden = true;
    find(".verdict", panel).focus();
    say(panel, "Searching longer, on eight times as many simulated visitors…", { isProblem: true });
    try {
      const state = await call((solve) => solve(lastSettings, "thorough"));
      show(state);
      if (!state.repriced)
        find(".verdict", panel).append(" That was the longer search, so there may be none.");
    } catch (error) {
      if (!wasStopped(error)) say(panel, (error as Error).message, { isProblem: true });
    }
    stop();
  }

  const moveSliders = startLab(panel, {
    readings: {
      personalisation: percent,
      priceWeight: times,
      searchCost: times,
      commission: percent,
    },
    async compute(settings) {
      longerSolver?.stop();
      longerButton.hidden = true;
      const state = await solver.call((solve) => solve((lastSettings = settings)));
      longerButton.hidden = state.repriced !== null;
      return state;
    },
    show,
  });
  find("#market-reference").addEventListener("click", () => moveSliders(REFERENCE));
  longerButton.addEventListener("click", searchLonger);
}
