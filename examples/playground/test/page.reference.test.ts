import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { readTable } from "@twosided/datasets";
import { fitSearchDemand } from "@twosided/search-demand";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { launchChromium, serveFolder } from "../browser/chromium.js";
import { solveTown } from "../src/models/market";
import { learnPrices } from "../src/models/pricing";
import { learnRanking } from "../src/models/ranking";
import { sampleLog } from "../src/models/sample";
import { REFERENCE } from "../src/models/settings";
import { accessibilityFaults, MARKUP, openWatched, overflow } from "../browser/inspect.js";

const built = fileURLToPath(new URL("../dist", import.meta.url));
let browser, site, page, faults;
beforeAll(async () => {
  [browser, site] = [await launchChromium(), await serveFolder(built)];
  ({ page, faults } = await openWatched(browser, site.url));
});
afterEach(() => expect(faults.splice(0)).toEqual([]));
afterAll(() => Promise.all([browser?.close(), site?.close()]));

const verdict = (tab) => page.textContent(`#${tab} .verdict`);
const settled = (tab) =>
  page.waitForSelector(`#${tab} .results[aria-busy=false]`, { state: "attached" });

async function setSliders(tab, values) {
  await page.click(`#${tab}-tab`);
  for (const [name, value] of Object.entries(values))
    await page.fill(`#${tab}-${name}`, `${value}`);
  await settled(tab);
}

const cells = (rows, column) => page.locator(`${rows} > :nth-child(${column})`).allTextContents();

/** The page shows whole dollars. */
async function expectDollars(rows, column, values) {
  const shown = (await cells(rows, column)).map(
    (text) => +text.replace("−", "-").replace(/[$,]/g, ""),
  );
  expect(shown).toEqual(values.map((value) => expect.closeTo(value, -0.01)));
}

async function expectAccessible() {
  for (const [width, colorScheme] of [
    [320, "dark"],
    [1280, "light"],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    await expect.poll(() => overflow(page)).toBe(0);
    expect(await accessibilityFaults(page)).toEqual([]);
  }
}

async function download(button) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return readFile(await file.path());
}

describe("the marketplace", () => {
  async function expectNodesNumbers(settings, effort) {
    const { held, repriced, hotels } = await solveTown(settings, effort);
    const withTotal = (gains) => [
      ...Object.values(gains),
      gains.visitors + gains.hotels + gains.platform,
    ];
    await expectDollars("#market-gains-table tbody tr", 2, withTotal(held));
    await expectDollars("#market-gains-table tbody tr", 3, withTotal(repriced));
    await expectDollars(
      "#market-prices-table tbody tr",
      4,
      hotels.map(({ price }) => price),
    );
  }

  test("a run of moves ends on Node's numbers for the last", async () => {
    const settings = { personalisation: 0.6, priceWeight: 0.5, searchCost: 1.5, commission: 0.25 };
    await setSliders("market", settings);
    await expectNodesNumbers(settings);
    expect(await page.locator("#market-gains [aria-label=bar] > g > *").count()).toBe(8);
    expect(page.workers()).toHaveLength(1);
    await page.click("#market summary");
    await expectAccessible();
  });

  test("without an equilibrium it says so and shows no prices, and a longer search gives way to a slider", async () => {
    await setSliders("market", {
      personalisation: 0,
      priceWeight: 3,
      searchCost: 0.25,
      commission: 0.3,
    });
    expect(await verdict("market")).toMatch(/^No equilibrium found/);
    expect(await cells("#market-gains-table tbody tr", 3)).toEqual(Array(4).fill("Not found"));
    expect(await cells("#market-prices-table tbody tr", 4)).toEqual(Array(8).fill("Not found"));
    expect(await page.locator("#market-gains [aria-label=bar] > g > *").count()).toBe(4);
    await page.click("#market-longer");
    expect(await verdict("market")).toMatch(/^Searching longer/);
    await page.click("#market-reference");
    await settled("market");
    await expectNodesNumbers(REFERENCE);
    await expect.poll(() => page.workers().length, { timeout: 10_000 }).toBe(1);
  });

  test("the keyboard reaches the sliders and the tabs", async () => {
    await page.focus("#market-tab");
    for (const key of ["Tab", "End", "Tab", "ArrowRight"]) await page.keyboard.press(key);
    await settled("market");
    await expectNodesNumbers({ ...REFERENCE, personalisation: 1, priceWeight: 1.25 });
    expect(await page.getAttribute(":focus", "aria-valuetext")).toBe("1.25×");
    for (const key of ["Shift+Tab", "Shift+Tab", "ArrowLeft"]) await page.keyboard.press(key);
    expect(await page.getByRole("tabpanel").getAttribute("id")).toBe("log");
    expect(await page.getAttribute(":focus", "aria-selected")).toBe("true");
  });
});

describe("the learners", () => {
  const losses = ({ learners }) => learners.map(({ path }) => path.at(-1).regret);

  test("pricing shows Node's numbers", async () => {
    const settings = { customers: 5000, seed: 2 };
    await setSliders("pricing", { ...settings, logEpsilon: 1 });
    // Under local privacy one last bit can flip a randomised answer, so engines part ways there.
    const [central, , notPrivate] = losses(learnPrices({ ...settings, epsilon: 10 }));
    await expectDollars("#pricing-table tbody tr:not(:nth-child(2))", 2, [central, notPrivate]);
    await expectAccessible();
  });

  test("ranking shows Node's numbers", async () => {
    const settings = { continueViewing: 0.8, continueBuying: 0.3, shoppers: 5000, seed: 2 };
    await setSliders("ranking", settings);
    await expectDollars("#ranking-table tbody tr", 2, losses(learnRanking(settings)));
    await expectAccessible();
  });
});

describe("a visitor's log", () => {
  const { csv, truth } = sampleLog();
  const [header, ...lines] = csv.split("\n").slice(0, 1 + 8 * 500);

  async function drop(text, name = "log.csv") {
    const dataTransfer = await page.evaluateHandle(
      ([text, name]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
      },
      [text, name],
    );
    await page.dispatchEvent("body", "drop", { dataTransfer });
    await settled("log");
  }

  async function fitAgain() {
    await page.click("#log form .primary");
    await settled("log");
  }

  test("the downloaded sample, once chosen, gives Node's estimates and finds the truth", async () => {
    await page.click("#log-tab");
    const buffer = await download("#log-download");
    const chooser = page.waitForEvent("filechooser");
    await page.press("#log-choose", "Enter");
    await (await chooser).setFiles({ name: "sample.csv", mimeType: "text/csv", buffer });
    await settled("log");
    expect(await verdict("log")).toMatch("sample.csv: fitted 4,000 searches.");
    const { coefficients } = await fitSearchDemand(await readTable(buffer), {
      ...{ search: "search_id", purchased: "booked", price: "price", slot: "position" },
      visible: ["stars", "match"],
      searchCost: { knots: [], firstSlot: false },
      threads: 1,
    });
    const saved = await readTable(await download("#log-save"));
    expect(await cells("#log-terms tbody tr", 1)).toEqual(coefficients.map(({ term }) => term));
    coefficients.forEach(({ term, estimate, stdError }, row) => {
      expect(Math.abs(saved.estimate[row] - estimate)).toBeLessThan(stdError / 100);
      expect(Math.abs(estimate - truth[term])).toBeLessThan(3 * stdError);
    });
  });

  test("a drop on any tab asks for what it cannot guess, and names stay text", async () => {
    await page.click("#market-tab");
    const quoted = MARKUP.map((name) => `"${name.replaceAll('"', '""')}"`);
    const renamed = header.replace("clicked", quoted[0]).replace("match", quoted[1]);
    await drop([renamed, ...lines].join("\n"), MARKUP[0]);
    expect(await verdict("log")).toBe(
      `${MARKUP[0]}: Choose a column for “Clicked”, then press Fit.`,
    );
    await page.selectOption("[name=clicked]", MARKUP[0]);
    await page.getByRole("checkbox", { name: MARKUP[1] }).check();
    await fitAgain();
    expect(await cells("#log-terms tbody tr", 1)).toContain(MARKUP[1]);
    expect(await page.locator("main :is(img, script)").count()).toBe(0);
    await page.click("#log-options summary");
    await expectAccessible();
  });

  test.each([
    ["an empty file", "", /^log.csv: .*(empty|no header)/i],
    ["a header alone", `${header}\n`, /^log.csv: .*no rows/],
    ["a cut line", [header, ...lines.slice(0, 20), "3,Grand,1"].join("\n"), /^log.csv: .*row 21/i],
    [
      "a click that is no flag",
      [header, ...lines, "999,Grand,1,1,90,3,0.5,7,0"].join("\n"),
      /"clicked".*row 4001/i,
    ],
  ])("%s gets a clear error, and no estimates", async (_, text, message) => {
    await drop(text);
    expect(await verdict("log")).toMatch(message);
    expect(await page.isVisible("#log-terms")).toBe(false);
  });

  test("an absurd price is refused until a limit sets its search aside", async () => {
    await drop([header, ...lines, "999,Grand,1,1,900000,3,0.5,0,0"].join("\n"));
    expect(await verdict("log")).toMatch("Extreme values");
    await page.fill("[name=highest]", "1000");
    await fitAgain();
    expect(await verdict("log")).toMatch("fitted 500 searches, and set aside 1 ");
  });

  test("a fit can be stopped, and started again", async () => {
    await page.evaluate(`document.querySelector("#log form").requestSubmit();
      document.querySelector("#log-stop").click()`);
    expect(await verdict("log")).toBe("Stopped.");
    await fitAgain();
    expect(await verdict("log")).toMatch("fitted 500 searches");
  });

  test("an isolated page fits a large log on several threads", async () => {
    const isolated = await serveFolder(built, { isolated: true });
    try {
      const other = await openWatched(browser, `${isolated.url}#/log`);
      const workers = [];
      other.page.on("worker", (worker) => workers.push(worker.url()));
      const chooser = other.page.waitForEvent("filechooser");
      await other.page.click("#log-choose");
      const buffer = Buffer.from(sampleLog(40_000).csv);
      await (await chooser).setFiles({ name: "large.csv", mimeType: "text/csv", buffer });
      await other.page.getByText("large.csv: fitted").waitFor({ timeout: 120_000 });
      const cores = await other.page.evaluate("navigator.hardwareConcurrency");
      expect(workers.filter((url) => url.includes("worker.browser"))).toHaveLength(cores - 1);
      expect(other.faults).toEqual([]);
    } finally {
      await isolated.close();
    }
  });
});
