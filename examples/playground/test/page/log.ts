import { readFile } from "node:fs/promises";
import { readTable } from "@twosided/datasets";
import { fitSearchDemand } from "@twosided/search-demand";
import { expect, test } from "vitest";
import { MARKUP, openWatched, serveFolder } from "../../browser/index.js";
import { sampleLog } from "../../src/models/sample";
import { BUILT } from "./visit";

const { csv, truth } = sampleLog();
const [header, ...allLines] = csv.split("\n");
const lines = allLines.slice(0, 8 * 500);
const LIBRARY_WORDS = /\b(range|clickRate|extremeValues|sampling|fitSearchDemand|option)\b/;

const searchOf = (line) => line.split(",")[0];
const clicked = new Set(allLines.filter((line) => line.split(",")[7] === "1").map(searchOf));
const hasClick = (line) => clicked.has(searchOf(line));

export function logTests(visit) {
  const verdict = () => visit.verdict("log");
  const warnings = () => visit.page.textContent("#log-warnings");

  async function drop(content, name = "log.csv") {
    await visit.page.evaluate(
      ([base64, name]) => {
        const { DataTransfer, DragEvent, document } = globalThis;
        const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([bytes], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      [Buffer.from(content).toString("base64"), name],
    );
    await visit.settled("log");
  }

  /** In Firefox, Playwright's `fill` does not replace what a number field holds. */
  async function retype(name, text) {
    await visit.page.getByRole("spinbutton", { name }).press("ControlOrMeta+a");
    await visit.page.keyboard.type(text);
  }

  async function fitAgain() {
    await visit.page.click("#log form .primary");
    await visit.settled("log");
  }

  /** Each name in curly quotes is that of a control or a choice that the form now shows. */
  async function expectNamesControls(message) {
    expect(message).not.toMatch(LIBRARY_WORDS);
    const names = Array.from(message.matchAll(/“(.*?)”/g), ([, name]) => name);
    expect(names).not.toEqual([]);
    const form = await visit.page.$$eval("#log form :is(label, legend, summary)", (labels) =>
      labels.map((label) => (label.checkVisibility() ? label.textContent : "")).join(),
    );
    for (const name of names) expect(form.replaceAll(/\s+/g, " ")).toContain(name);
  }

  async function savedEstimates() {
    const { name, text } = await visit.download("#log-save");
    return { name, saved: await readTable(Buffer.from(text)) };
  }

  test("the downloaded sample, once chosen, gives Node's estimates and finds the truth", async () => {
    const { page } = visit;
    await page.click("#log-tab");
    const buffer = Buffer.from((await visit.download("#log-download")).text);
    const chooser = page.waitForEvent("filechooser");
    await page.press("#log-choose", "Enter");
    await (await chooser).setFiles({ name: "sample.csv", mimeType: "text/csv", buffer });
    await visit.settled("log");
    expect(await verdict()).toMatch("sample.csv: fitted 4,000 searches.");
    const { coefficients } = await fitSearchDemand(await readTable(buffer), {
      search: "search_id",
      purchased: "booked",
      price: "price",
      slot: "position",
      visible: ["stars", "match"],
      searchCost: { knots: [], firstSlot: false },
      threads: 1,
    });
    const { saved } = await savedEstimates();
    expect(await visit.cells("#log-terms", 1)).toEqual(coefficients.map(({ term }) => term));
    coefficients.forEach(({ term, estimate, stdError }, row) => {
      expect(Math.abs(saved.estimate[row] - estimate)).toBeLessThan(stdError / 100);
      expect(Math.abs(estimate - truth[term])).toBeLessThan(3 * stdError);
    });
  });

  test("a drop on any tab asks for what it cannot guess, and names stay text", async () => {
    const { page } = visit;
    await page.click("#market-tab");
    const quoted = MARKUP.map((name) => `"${name.replaceAll('"', '""')}"`);
    const renamed = header.replace("clicked", quoted[0]).replace("match", quoted[1]);
    await drop([renamed, ...lines].join("\n"), MARKUP[0]);
    expect(await verdict()).toBe(`${MARKUP[0]}: Choose a column for “Clicked”, then press Fit.`);
    await page.selectOption("[name=clicked]", MARKUP[0]);
    await page.getByRole("checkbox", { name: MARKUP[1] }).check();
    await fitAgain();
    expect(await visit.cells("#log-terms", 1)).toContain(MARKUP[1]);
    expect(await page.locator("main :is(img, script)").count()).toBe(0);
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
    expect(await verdict()).toMatch(message);
    expect(await visit.page.isVisible("#log-terms")).toBe(false);
  });

  test("a picture is called one", async () => {
    await drop(await visit.page.locator("h1").screenshot(), "logo.png");
    expect(await verdict()).toMatch(/^logo.png: This is an image\./);
    expect(await verdict()).not.toMatch("Excel");
  });

  test.each([
    ["a doubtful decimal mark", ["search;price", "1;1.234", "1;2.345"], "Decimal mark"],
    [
      "a lone search without a click",
      [
        header,
        ...allLines.slice(0, 8 * 1500).filter((line) => hasClick(line) || searchOf(line) === "2"),
      ],
      "Searches in the file",
    ],
  ])("the message for %s names a control", async (_, rows, control) => {
    await drop(rows.join("\n"));
    expect(await verdict()).toContain(`“${control}”`);
    await expectNamesControls(await verdict());
  });

  test("a log of clicks alone asks for their share, and the page has a place for it", async () => {
    const withClicks = lines.filter(hasClick);
    const searches = withClicks.length / 8;
    await drop([header, ...withClicks].join("\n"));
    expect(await warnings()).toContain("“Searches with a click, in %”");
    await expectNamesControls(await warnings());
    const share = "Searches with a click, in %";
    await retype(share, "120");
    await fitAgain();
    await expectNamesControls(await verdict());
    await retype(share, String((100 * searches) / 500));
    await fitAgain();
    expect(await verdict()).toMatch(`fitted ${searches} searches`);
    expect(await warnings()).not.toMatch("barely identified");
  });

  test("a Trivago log with no known features is fitted with word of that", async () => {
    await drop(await readFile("../shared/data/search/trivago-desktop.csv.gz"), "trivago.csv.gz");
    expect(await verdict()).toMatch("Read the warnings");
    expect(await warnings()).toMatch("The model has no features");
    await expectNamesControls(await warnings());
  });

  test.each([
    ["price", "999,Grand,1,1,900000,3,0.5,0,0"],
    ["stars", "999,Grand,1,1,90,30000,0.5,0,0"],
  ])("an absurd value of %s is refused until a limit sets its search aside", async (name, line) => {
    await drop([header, ...lines, line].join("\n"), "june.csv");
    expect(await verdict()).toMatch("Extreme values");
    await expectNamesControls(await verdict());
    const highest = `Highest ${name}`;
    await retype(highest, "0");
    await fitAgain();
    await expectNamesControls(await verdict());
    await retype(highest, "1000");
    await fitAgain();
    expect(await verdict()).toMatch("fitted 500 searches, and set aside 1 ");
  });

  test("the download names the file, the sample and the warnings", async () => {
    const { name, saved } = await savedEstimates();
    expect(name).toBe("june-estimates.csv");
    const last = Object.fromEntries(Object.entries(saved).map(([key, all]) => [key, all.at(-1)]));
    expect(last).toMatchObject({
      file: "june.csv",
      searchesFitted: 500,
      searchesSetAside: 1,
      sample: "all searches",
      warnings: expect.stringContaining("set aside"),
    });
    expect(JSON.parse(last.settings).range).toEqual({ stars: [null, 1000] });
  });

  test("a fit can be stopped, and started again", async () => {
    await visit.page.evaluate(() => {
      globalThis.document.querySelector("#log form").requestSubmit();
      globalThis.document.querySelector("#log-stop").click();
    });
    expect(await verdict()).toBe("Stopped.");
    await fitAgain();
    expect(await verdict()).toMatch("fitted 500 searches");
  });

  if (visit.isFirefox) return;
  test("an isolated page fits a large log on several threads", async () => {
    const isolated = await serveFolder(BUILT, { isolated: true });
    try {
      const other = await openWatched(visit.browser, `${isolated.url}#/log`);
      const workers = [];
      other.page.on("worker", (worker) => workers.push(worker.url()));
      const buffer = Buffer.from(sampleLog(40_000).csv);
      await other.page.setInputFiles("#log-file", { name: "large.csv", mimeType: "", buffer });
      await other.page.getByText("large.csv: fitted").waitFor({ timeout: 120_000 });
      const cores = await other.page.evaluate("navigator.hardwareConcurrency");
      expect(workers.filter((url) => url.includes("worker.browser"))).toHaveLength(cores - 1);
      expect(other.faults).toEqual([]);
      await other.page.close();
    } finally {
      await isolated.close();
    }
  });
}
