import { expect, test } from "vitest";

export function addressTests(visit) {
  const readings = () => visit.page.locator("#market .reading").allTextContents();
  const expectReadings = (expected) => expect.poll(readings, { timeout: 20_000 }).toEqual(expected);
  const step = (method) => visit.page.evaluate((name) => globalThis.history[name](), method);

  test("settings last through a reload, Back, Forward and a visit to another tab", async () => {
    const { page } = visit;
    await visit.open("market");
    const settings = { personalisation: 0.4, priceWeight: 2, searchCost: 0.5, commission: 0.25 };
    const shown = ["40%", "2×", "0.5×", "25%"];
    await visit.setSliders("market", settings);
    const verdict = await visit.verdict("market");
    expect(await page.evaluate("location.hash")).toBe(`#/market?${new URLSearchParams(settings)}`);

    await page.reload();
    await visit.settled("market");
    expect([await readings(), await visit.verdict("market")]).toEqual([shown, verdict]);

    await step("back");
    await expectReadings(["40%", "2×", "0.5×", "15%"]);
    await visit.settled("market");
    expect(await visit.verdict("market")).not.toBe(verdict);
    await step("forward");
    await expectReadings(shown);

    await page.click("#log-tab");
    await page.click("#market-tab");
    expect(await readings()).toEqual(shown);
    await step("back");
    await page.waitForSelector("#log");
  });

  test("a link's values that no control offers are named, as text", async () => {
    await visit.open("market", { personalisation: 0.43, priceWeight: 2, commission: "<b>", x: 1 });
    expect(await readings()).toEqual(["50%", "2×", "1×", "15%"]);
    expect(await visit.page.textContent("#market [role=alert]")).toMatch(
      "“x”, “Personalisation = 0.43” and “Commission = <b>”",
    );
    await visit.open("market");
    expect(await visit.page.isVisible("#market [role=alert]")).toBe(false);
  });
}
