// Times the marketplace's sliders in Chromium, from the input event to the frame that shows its result.
// Usage: node bench/sliders.js [RANDOM_SETTINGS] [SEED]. It runs the 16 corners, then those settings.
import { fileURLToPath } from "node:url";
import { quantiles, Random } from "@twosided/core-math";
import { launchChromium, serveFolder } from "../browser/chromium.js";

/** Runs in the page. Each place is from 0 to 1 along a slider, which snaps it to a step. */
async function move(places) {
  const { document, MutationObserver, requestAnimationFrame } = globalThis;
  const results = document.querySelector("#market .results");
  const sliders = [...document.querySelectorAll("#market input")];
  const start = performance.now();
  sliders.forEach(
    (slider, i) => (slider.value = +slider.min + places[i] * (slider.max - slider.min)),
  );
  sliders[0].dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((resolve) => {
    new MutationObserver((_, observer) => resolve(observer.disconnect())).observe(results, {
      attributeFilter: ["aria-busy"],
    });
  });
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return {
    seconds: (performance.now() - start) / 1000,
    setting: sliders.map(({ value }) => value).join(" "),
    isSolved: !document.querySelector("#market .problem"),
  };
}

function summarise(moves) {
  const slowest = moves.reduce((most, one) => (one.seconds > most.seconds ? one : most));
  const [median] = quantiles(
    moves.map(({ seconds }) => seconds),
    [0.5],
  );
  return {
    settings: moves.length,
    unsolved: moves.filter(({ isSolved }) => !isSolved).length,
    medianSeconds: +median.toFixed(3),
    slowestSeconds: +slowest.seconds.toFixed(3),
    slowestSetting: slowest.setting,
  };
}

const [count = 100, seed = 1] = process.argv.slice(2).map(Number);
const random = Random.fromSeed(seed);
const places = (length, place) =>
  Array.from({ length }, (_, n) => [0, 1, 2, 3].map((i) => place(n, i)));
const groups = {
  corners: places(16, (corner, slider) => (corner >> slider) & 1),
  random: places(count, () => random.uniform()),
};

const site = await serveFolder(fileURLToPath(new URL("../dist", import.meta.url)));
const browser = await launchChromium();
try {
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.locator("#market .results[aria-busy=false]").waitFor();
  const result = {
    chromium: browser.version(),
    firstChartSeconds: Math.round(await page.evaluate("performance.now()")) / 1000,
  };
  for (const [name, settings] of Object.entries(groups)) {
    const moves = [];
    for (const setting of settings) moves.push(await page.evaluate(move, setting));
    if (moves.length > 0) result[name] = summarise(moves);
  }
  console.log(JSON.stringify(result, null, 2));
} finally {
  await browser.close();
  await site.close();
}
