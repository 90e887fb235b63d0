import { readAddress, recordVisit } from "./address";
import { find } from "./dom";

/** A tab with settings returns what takes them from the address. */
type Starter = (panel: HTMLElement) => { adopt(settings: URLSearchParams): void } | undefined;

/**
 * Shows the panel that the address names, and returns a function that chooses another.
 * Each is started when first shown, and so is its worker.
 */
export function startTabs(starters: Record<string, Starter>): (name: string) => void {
  const names = Object.keys(starters);
  const started = new Map<string, ReturnType<Starter>>();

  function follow(): void {
    const { tab, settings } = readAddress();
    const shown = names.includes(tab) ? tab : names[0];
    for (const name of names) {
      const isShown = name === shown;
      Object.assign(find(`#${name}-tab`), { ariaSelected: isShown, tabIndex: isShown ? 0 : -1 });
      find(`#${name}`).hidden = !isShown;
    }
    if (!started.has(shown)) started.set(shown, starters[shown](find(`#${shown}`)));
    started.get(shown)?.adopt(settings);
  }

  function choose(name: string): void {
    recordVisit(name);
    follow();
    find(`#${name}-tab`).focus();
  }

  names.forEach((name, index) => {
    const tab = find(`#${name}-tab`);
    const keys = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 };
    tab.addEventListener("click", () => choose(name));
    tab.addEventListener("keydown", (event) => {
      if (!(event.key in keys) || event.altKey || event.metaKey) return;
      event.preventDefault();
      choose(names[(keys[event.key as keyof typeof keys] + names.length) % names.length]);
    });
  });
  addEventListener("hashchange", follow);
  follow();
  return choose;
}
