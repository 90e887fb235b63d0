import { execFileSync, spawnSync } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeOutputs } from "@twosided/report/files";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { figuresOf } from "../../../packages/report/test/figures.js";
import { compileTables } from "../../../packages/report/test/latex.js";
import { layoutFaults, showAs, VIEWS } from "../../../packages/report/test/layout.js";
import { BROWSERS, openWatched, serveFolder } from "../../playground/browser/index.js";
import { exportResults, renderReport, runStudy } from "../dist/index.js";
import { SMALL } from "./small-market";

/** The same numbers, with every step and row that has any declared sound, or declared weak. */
function declared(results, status) {
  return JSON.parse(JSON.stringify(results), (key, value) => {
    if (key === "isCertified") return true;
    if (key === "caution") return null;
    if (!["ok", "weak"].includes(value?.status)) return value;
    return { ...value, status, reason: status === "ok" ? null : "The log is thin." };
  });
}

/** These show the log itself, or judge a model against it. They estimate nothing that could be weak. */
const OBSERVED =
  /^(position-effects|rates-by-slot|experiment|model-comparison|click-rates|policies)\./;

let folder, site, sound, weak, real;
beforeAll(async () => {
  real = await runStudy(null, { ...SMALL, studies: ["transparency"] });
  [sound, weak] = ["ok", "weak"].map((status) => declared(real, status));
  folder = await mkdtemp(join(tmpdir(), "hotel-report-"));
  await writeOutputs(folder, {
    "sound.html": renderReport(sound),
    "real.html": renderReport(real),
    "dark.html": `<!doctype html><meta charset="utf-8"><title>Dark</title><body style="background: #111; color: #eee">${exportResults(real)["welfare.svg"]}`,
  });
  site = await serveFolder(folder);
});
afterAll(async () => {
  await site?.close();
  await rm(folder, { recursive: true });
});

const opening = (results) => renderReport(results).split("<nav>")[0];

it("opens with all three sides' changes, as the welfare rows have them", () => {
  const [before, after] = ["baseline", "most-personalized"].map((ranker) =>
    sound.welfare.findLast((row) => row.ranker === ranker && row.status === "ok"),
  );
  const changes = [
    after.consumerSurplusChange / before.revenue,
    after.profit / before.profit - 1,
    after.platformRevenue / before.platformRevenue - 1,
  ];
  const cells = figuresOf(opening(sound))[0].content.querySelectorAll("tbody td:last-child");
  expect(cells).toHaveLength(3);
  cells.forEach(({ textContent }, i) => {
    const [estimate, lower, upper] = textContent.match(/[+-]?[\d.]+/g).map(Number);
    expect(Math.abs(estimate - 100 * changes[i])).toBeLessThanOrEqual(0.05);
    expect(lower <= estimate && estimate <= upper).toBe(true);
  });
  expect(opening(sound)).toMatch(
    /"lead">.*consumers .*hotels .*the platform .*Why\..*How far to trust it\./s,
  );
  expect(opening(weak)).toMatch(/These data do not show who gains.*The log is thin/s);
  expect(opening(weak)).not.toMatch(/consumers (gain|lose)|Why\./);
});

it("says on the first screen if less noise would turn consumers' gain into a loss", () => {
  const { noise } = sound.policies.find(({ ranker }) => ranker === sound.headline);
  const gaining = (surplusChange) => ({
    ...sound,
    welfare: sound.welfare.map((row) => ({
      ...row,
      consumerSurplusChange: 1e9,
      intervals: undefined,
    })),
    sensitivity: sound.sensitivity.map((row) => ({
      ...row,
      surplusChange: row.noise < noise ? surplusChange : 1,
    })),
  });
  expect(opening(gaining(-1))).toContain(
    "half as much chance in the new ranking, consumers would lose instead",
  );
  expect(opening(gaining(1))).not.toContain("instead");
});

it("marks every weak figure and export, and no sound one", () => {
  const exports = (results) =>
    Object.entries(exportResults(results)).filter(
      ([name]) => !OBSERVED.test(name) && !name.endsWith(".txt"),
    );
  const isMarked = (text) => /\d(†|%†|%?\\?%?\$\^\\dagger)|are weak: |[,\n]weak(,|$)/m.test(text);
  expect(exports(weak).length).toBeGreaterThan(45);
  expect(
    exports(weak)
      .filter(([, text]) => !isMarked(text))
      .map(([name]) => name),
  ).toEqual([]);
  expect(
    exports(sound)
      .filter(([, text]) => isMarked(text))
      .map(([name]) => name),
  ).toEqual([]);
  const unmarked = figuresOf(renderReport(weak)).filter(
    ({ content }) => !isMarked(content.textContent),
  );
  for (const { caption } of unmarked)
    expect(caption).toMatch(/^(The chance of a click|The effect of one slot|A clear miss)/);
});

it("shows the F that fails a cost curve", () => {
  const [first, ...rest] = sound.costCurve.classes ?? [];
  const failing = {
    ...first,
    class: 3,
    firstStageF: 12,
    curvatureF: 0.1,
    linear: 7,
    status: "weak",
  };
  const costCurve = { ...sound.costCurve, status: "weak", classes: [failing, ...rest] };
  const [{ content }] = figuresOf(renderReport({ ...sound, costCurve })).filter(({ caption }) =>
    caption.startsWith("The cost curve"),
  );
  const cells = [...content.querySelectorAll("tbody tr:first-child td")].map(
    (cell) => cell.textContent,
  );
  expect(cells).toEqual(expect.arrayContaining(["7†", "12.0", "0.1"]));
});

it("says in each exported chart what its whiskers or bands are", () => {
  const files = exportResults(real);
  for (const name of [
    "welfare",
    "price-changes",
    "costs",
    "ranker-gains",
    "position-effects",
    "slot-coefficients",
  ])
    expect(files[`${name}.svg`].replace(/<[^>]*>/g, ""), name).toMatch(
      /(Whiskers|Bands|The band) (are|run|is) /,
    );
});

it("exports LaTeX that compiles within an article's page, with its captions", () => {
  const tables = [real, weak].flatMap((results) =>
    Object.values(exportResults(results, { formats: ["latex"] })),
  );
  const { faults, text } = compileTables(tables);
  expect(faults).toEqual([]);
  expect(text).toMatch(/Brackets hold 90% intervals.*Weak: computed/);
});

it("names flags, and not options, in a command's errors and in its report", async () => {
  const run = (...args) =>
    spawnSync(
      process.execPath,
      ["examples/hotel-study/dist/cli.js", ...args, "--out", join(folder, "out")],
      { encoding: "utf8" },
    );
  expect(run("--click-rate", "7").stderr).toMatch(/^Error: --click-rate is 7: /);
  const saved = structuredClone(real);
  saved.demand.diagnostics.warnings = ['Wait, or give a "clickRate".'];
  await writeFile(join(folder, "results.json"), JSON.stringify(saved));
  expect(run("--from", join(folder, "results.json")).status).toBe(0);
  expect(await readFile(join(folder, "out", "report.html"), "utf8")).toContain(
    "or give --click-rate.",
  );
});

describe.each(BROWSERS)("in $name", ({ name, launch }) => {
  let browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  it.each(["sound", "real"])(
    "the %s report opens with one screen, and fits a phone, a desktop and paper",
    async (file) => {
      const { page, faults } = await openWatched(browser, `${site.url}${file}.html`);
      expect(await layoutFaults(page)).toEqual([]);
      for (const view of [VIEWS.phone, VIEWS.desktop]) {
        await showAs(page, view);
        const bottom = await page.evaluate(
          "document.querySelector('section').getBoundingClientRect().bottom",
        );
        expect(bottom).toBeLessThan(view.height);
      }
      expect(faults).toEqual([]);
    },
  );

  it("a figure is printed on the sheet that holds its caption", async () => {
    const { page } = await openWatched(browser, `${site.url}real.html`);
    // A word at each end of each figure shows where it is printed. A table longer than a sheet need only start there.
    const count = await page.evaluate(`[...document.querySelectorAll("figure")].map((figure, i) => {
      figure.querySelector("figcaption").prepend("START" + i + "X ");
      const isTall = figure.getBoundingClientRect().height > ${0.9 * VIEWS.paper.height};
      (isTall ? figure.querySelector("tbody td") : figure).append(" END" + i + "X");
    }).length`);
    const path = join(folder, `${name}.pdf`);
    await writeFile(path, await page.pdf({ format: "A4" }));
    const sheets = execFileSync("pdftotext", [path, "-"], { encoding: "utf8" }).split("\f");
    const sheetsOf = (word) =>
      Array.from({ length: count }, (_, i) =>
        sheets.findIndex((sheet) => sheet.includes(`${word}${i}X`)),
      );
    expect(sheetsOf("START")).not.toContain(-1);
    expect(sheetsOf("END")).toEqual(sheetsOf("START"));
  });

  it("an exported chart keeps dark text on its own white ground, on a dark page", async () => {
    const { page } = await openWatched(browser, `${site.url}dark.html`);
    const seen = await page.evaluate(`(() => {
      const [svg, ground] = ["svg", "svg > rect"].map((selector) => document.querySelector(selector));
      const texts = [...svg.querySelectorAll("text")].map((text) => getComputedStyle(text));
      return {
        inks: [...new Set(texts.map(({ fill, color }) => (fill === "currentcolor" ? color : fill)))],
        ground: getComputedStyle(ground).fill,
        isCovered: ground.getBBox().width === svg.viewBox.baseVal.width && ground.getBBox().height === svg.viewBox.baseVal.height,
      };
    })()`);
    expect(seen).toEqual({
      inks: ["rgb(34, 34, 34)"],
      ground: "rgb(255, 255, 255)",
      isCovered: true,
    });
  });
});
