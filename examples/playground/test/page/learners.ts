import { expect, test } from "vitest";
import { learnPrices } from "../../src/models/pricing";
import { learnRanking } from "../../src/models/ranking";

/** Runs in the page. For each series of a chart's legend, counts the picture's pixels of its colour. */
async function countPixels([chart, png]) {
  const { document, Image, OffscreenCanvas, getComputedStyle } = globalThis;
  const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
  await image.decode();
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  return Array.from(document.querySelectorAll(`${chart} .swatch`), (swatch) => {
    const colour = getComputedStyle(swatch).backgroundColor.match(/\d+/g).map(Number);
    let count = 0;
    for (let at = 0; at < data.length; at += 4)
      if (colour.every((value, channel) => Math.abs(data[at + channel] - value) < 20)) count++;
    return count;
  });
}

export function learnerTests(visit) {
  // The page rounds to whole numbers.
  const nearly = (regret) => expect.toSatisfy((shown) => Math.abs(shown - regret) < 0.51);
  const losses = ({ learners }) => learners.map(({ path }) => nearly(path.at(-1).regret));

  test("pricing shows Node's numbers", async () => {
    const settings = { customers: 5000, seed: 2 };
    await visit.open("pricing", { ...settings, logEpsilon: 1 });
    // Under local privacy one last bit can flip a randomised answer, so engines part ways there.
    const expected = losses(learnPrices({ ...settings, epsilon: 10 })).with(1, expect.any(Number));
    expect(await visit.amounts("#pricing-table", 2)).toEqual(expected);
    expect(await visit.page.isVisible("#pricing-unlearned")).toBe(false);
  });

  test("a seller who learns nothing is said to, and has no line of learned prices", async () => {
    await visit.setSliders("pricing", { logEpsilon: -1 });
    expect(await visit.page.innerText("#pricing-unlearned")).toMatch(
      /Private devices learned noth/,
    );
    expect(await visit.page.textContent("#pricing-prices .legend")).not.toMatch("Private devices");
  });

  test("ranking shows Node's numbers", async () => {
    const settings = { continueViewing: 0.8, continueBuying: 0.3, shoppers: 5000, seed: 2 };
    await visit.open("ranking", settings);
    expect(await visit.amounts("#ranking-table", 2)).toEqual(losses(learnRanking(settings)));
  });

  test("lines that lie on one another all show", async () => {
    const chart = "#ranking-regret";
    // The worst case, which no setting quite gives: all four take the same path.
    await visit.page.$$eval(`${chart} [aria-label=line] path`, (paths) => {
      for (const path of paths) path.setAttribute("d", "M60,200L600,40");
    });
    const picture = await visit.page.locator(`${chart} svg`).screenshot();
    const counts = await visit.page.evaluate(countPixels, [chart, picture.toString("base64")]);
    expect(counts).toHaveLength(4);
    for (const count of counts) expect(count).toBeGreaterThan(100);
  });
}
