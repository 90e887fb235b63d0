// The address names the tab and its settings, as in #/market?commission=0.2. They follow the #, so
// no server sees them, and the slash keeps the browser from scrolling to the panel of that id.

export interface Address {
  tab: string;
  settings: URLSearchParams;
}

/** Steps of one control that come closer than this are one step for Back, as when a key is held. */
const SAME_MOVE_MS = 1000;

const lastSettings = new Map<string, URLSearchParams>();
let lastMove = { control: "", time: 0 };

export function readAddress(): Address {
  const [tab, ...query] = location.hash.slice("#/".length).split("?");
  lastMove = { control: "", time: 0 };
  return { tab, settings: new URLSearchParams(query.join("?")) };
}

function write(method: "pushState" | "replaceState", { tab, settings }: Address): void {
  lastSettings.set(tab, settings);
  const hash = `#/${tab}${settings.size > 0 ? `?${settings}` : ""}`;
  if (hash !== location.hash) history[method](null, "", hash);
}

/** Rewrites the present address, without a step for Back. */
export function correctAddress(address: Address): void {
  write("replaceState", address);
}

/** Adds a step for Back, for a move of the named control. */
export function recordMove(address: Address, control: string): void {
  const time = performance.now();
  const isSameMove = control === lastMove.control && time - lastMove.time < SAME_MOVE_MS;
  lastMove = { control, time };
  write(isSameMove ? "replaceState" : "pushState", address);
}

/** Adds a step for Back, to a tab with the settings that it had when it was left. */
export function recordVisit(tab: string): void {
  write("pushState", { tab, settings: lastSettings.get(tab) ?? new URLSearchParams() });
}
