// The results that the Marketplace and Policies tabs share.
import type { MarketState, solveTown } from "../models/market";
import type { MarketSettings, Policy } from "../models/settings";
import { connect, wasStopped, type Connection } from "../page/connect";
import { find, say, showTable } from "../page/dom";
import { centChange, dollars } from "../page/format";
import { startLab, type Controls, type Lab } from "../page/lab";
import { describeGains, SIDES, sidesOf, shownGains } from "./gains";
import { showCauses } from "./town-causes";
import { showGains, showPrices, showTopSlots } from "./town-charts";

const FAILURES = {
  "not-converged": "the search for prices did not settle",
  "not-equilibrium": "at the prices where the search settled, a hotel still gains by moving",
};

function describe({ status, held, repriced }: MarketState): string {
  const outcome = repriced
    ? `For each search, once hotels reprice, ${describeGains(repriced)}.`
    : `No equilibrium found: ${FAILURES[status as keyof typeof FAILURES]}.`;
  return `${outcome} At the old prices, ${describeGains(held)}.`;
}

function showTables(panel: HTMLElement, { held, repriced, hotels }: MarketState): void {
  const none = "Not found";
  showTable(
    `#${panel.id}-gains-table`,
    "Gains",
    ["Gain for each search", "At the old prices", "After hotels reprice"],
    sidesOf(held).map((side) => [
      SIDES[side],
      centChange(shownGains(held)[side]),
      repriced ? centChange(shownGains(repriced)[side]) : none,
    ]),
  );
  showTable(
    `#${panel.id}-prices-table`,
    "Prices",
    ["Hotel", "Stars", "Today’s price", "New price"],
    hotels.map(({ name, stars, referencePrice, price, isRemoved }) => [
      name,
      String(stars),
      dollars(referencePrice),
      isRemoved ? "Removed" : price === null ? none : dollars(price),
    ]),
  );
}

/** Copies the template of the results into a panel, with ids of that panel's. */
function addResults(panel: HTMLElement): void {
  const copy = document.importNode(find<HTMLTemplateElement>("#town-results").content, true);
  for (const part of Array.from(copy.querySelectorAll<HTMLElement>("[data-part]")))
    part.id = `${panel.id}-${part.dataset.part}`;
  find(".output", panel).append(copy);
}

function startSolver(): Connection<typeof solveTown> {
  return connect(new Worker(new URL("../workers/market.ts", import.meta.url), { type: "module" }));
}

export function startTown<Settings extends MarketSettings | Policy>(
  panel: HTMLElement,
  form: { controls: Controls<Settings>; inUse?(settings: Settings): string[] },
): Lab<Settings> {
  addResults(panel);
  const solver = startSolver();
  const longerButton = find(`#${panel.id}-longer`);
  let lastSettings: Settings;
  /** A longer search has a worker of its own, so that it never holds up the sliders. */
  let longerSolver: typeof solver | undefined;

  function show(state: MarketState): void {
    say(panel, describe(state), { isProblem: !state.repriced });
    for (const part of [showGains, showCauses, showPrices, showTopSlots, showTables])
      part(panel, state);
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

  longerButton.addEventListener("click", searchLonger);
  return startLab(panel, {
    ...form,
    async compute(settings: Settings) {
      longerSolver?.stop();
      longerButton.hidden = true;
      const state = await solver.call((solve) => solve((lastSettings = settings)));
      longerButton.hidden = state.repriced !== null;
      return state;
    },
    show,
  });
}
