import { find } from "./dom";

/**
 * Shows the panel that the address names, and returns a function that chooses another.
 * Each is started when first shown, and so is its worker.
 */
export function startTabs(
  starters: Record<string, (panel: HTMLElement) => void>,
): (name: string) => void {
  const names = Object.keys(starters);
  const started = new Set<string>();

  function show(wanted: string): void {
    const shown = names.includes(wanted) ? wanted : names[0];
    for (const name of names) {
      const isShown = name === shown;
      Object.assign(find(`#${name}-tab`), { ariaSelected: isShown, tabIndex: isShown ? 0 : -1 });
      find(`#${name}`).hidden = !isShown;
    }
    if (!started.has(shown)) starters[shown](find(`#${shown}`));
    started.add(shown);
  }

  function choose(name: string): void {
    // The slash keeps the browser from scrolling to the panel of that id.
    history.replaceState(null, "", `#/${name}`);
    show(name);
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
  const follow = (): void => show(location.hash.slice("#/".length));
  addEventListener("hashchange", follow);
  follow();
  return choose;
}
