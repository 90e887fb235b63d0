import { expect, test } from "vitest";
import { accessibilityFaults, emulateMedia, overflow } from "../../browser/index.js";

const TABS = ["market", "policies", "frontier", "pricing", "ranking", "log"];
const SHORT_RUNS = { pricing: { customers: 5000 }, ranking: { shoppers: 5000 } };

/** Runs in the page. Lists the text of charts that is tiny or off screen, and tables that are cut. */
function illegibleParts(tab) {
  const { document, getComputedStyle, innerWidth } = globalThis;
  const labels = Array.from(document.querySelectorAll(`#${tab} svg text`));
  const badLabels = labels.filter((label) => {
    const { left, right } = label.getBoundingClientRect();
    const pixels = parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a;
    return left < 0 || right > innerWidth || (label.getScreenCTM().b === 0 && pixels < 11);
  });
  const cutTables = Array.from(document.querySelectorAll(`#${tab} .table`)).filter(
    (table) => table.scrollWidth > table.clientWidth + 1,
  );
  if (labels.length === 0) return ["no chart"];
  return [...badLabels, ...cutTables].map((part) => part.textContent.slice(0, 40));
}

export function layoutTests(visit) {
  async function expectLegible(tab, width) {
    const { page } = visit;
    await page.setViewportSize({ width, height: 800 });
    const faults = async () => [await overflow(page), await page.evaluate(illegibleParts, tab)];
    await expect.poll(faults, { timeout: 10_000 }).toEqual([0, []]);
  }
  const openDetails = (tab, open) =>
    visit.page.$$eval(
      `#${tab} details`,
      (all, open) => all.forEach((one) => (one.open = open)),
      open,
    );

  test.each(TABS)("%s reads at 390 and 1280 pixels, in the dark and in print", async (tab) => {
    const { page } = visit;
    await visit.open(tab, SHORT_RUNS[tab]);
    if (tab === "log") await page.click("#log-try");
    await visit.settled(tab);
    await openDetails(tab, true);
    for (const [width, colorScheme] of [
      [390, "dark"],
      [1280, "light"],
    ]) {
      await emulateMedia(page, { colorScheme });
      await expectLegible(tab, width);
      expect(await accessibilityFaults(page)).toEqual([]);
    }
    await page.setViewportSize({ width: 320, height: 800 });
    await expect.poll(() => overflow(page), { timeout: 10_000 }).toBe(0);

    await openDetails(tab, false);
    await emulateMedia(page, { media: "print" });
    // The width of A4 within its margins.
    await expectLegible(tab, 718);
    const printed = await page.$eval(`#${tab}`, (panel) => {
      const all = (selector) => Array.from(panel.querySelectorAll(selector));
      const style = (selector, property) =>
        all(selector).map((part) => globalThis.getComputedStyle(part)[property]);
      return {
        figures: [...new Set(style("figure", "breakInside"))],
        form: style("form", "position"),
        buttons: all("button").filter((button) => button.checkVisibility()).length,
        hidden: all("table, .control:not([hidden])").filter((part) => !part.checkVisibility())
          .length,
      };
    });
    expect(printed).toEqual({ figures: ["avoid"], form: ["static"], buttons: 0, hidden: 0 });
    await emulateMedia(page);
  });

  test("on a phone, a touch shows a hint without moving its slider, and another hides it", async () => {
    const { page } = visit;
    await page.setViewportSize({ width: 390, height: 800 });
    await visit.open("market");
    // Playwright cannot tap in Firefox.
    const touch = (target) => (visit.isFirefox ? target.click() : target.tap());
    const hints = () => page.locator("#market .control .hint:visible").allTextContents();
    const address = await page.evaluate("location.hash");
    expect(await hints()).toEqual([]);
    await touch(page.getByRole("button", { name: "Explain Search cost" }));
    expect(await hints()).toEqual([expect.stringContaining("The effort of opening a listing")]);
    await touch(page.getByRole("button", { name: "Explain Commission" }));
    expect(await hints()).toEqual([expect.stringContaining("The platform’s share")]);
    await touch(page.locator("#market h2"));
    expect([await hints(), await page.evaluate("location.hash")]).toEqual([[], address]);
  });
}
