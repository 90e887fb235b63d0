import { expect, it } from "vitest";
import { chartTexts } from "../../../packages/report/test/figures.js";
import { renderReport, runStudy } from "../dist/index.js";
import { SMALL } from "./small-market";

const headline = ({ welfare }, pricing) =>
  welfare.find((row) => row.ranker === "most-personalized" && row.pricing === pricing);

it("runs the policy studies, which agree with the main table where they overlap", async () => {
  const results = await runStudy(null, {
    ...SMALL,
    studies: ["price-tuning", "transparency", "co-ranking"],
  });
  const { priceTuning, transparency, coRanking } = results.studies;
  const share = (pricing) =>
    headline(results, pricing).consumerSurplusChange / results.welfare[0].revenue;
  const untuned = priceTuning.rows.find(({ alpha }) => alpha === 1);
  // Both start from the observed prices. The main table starts from its constant-cost equilibrium.
  const repriced = coRanking.rows.find(
    ({ policy, pricing }) => policy === "Personalised" && pricing === untuned.pricing,
  );
  expect(untuned.surplusChange).toBeCloseTo(repriced.surplusChange, 6);
  for (const { rows } of [transparency, coRanking]) {
    expect(rows.find(({ policy }) => policy === "Personalised").surplusChange).toBeCloseTo(
      share("fixed"),
      9,
    );
    expect(new Set(rows.map(({ surplusChange }) => surplusChange)).size).toBe(6);
  }
  // A ranker that weighs price more makes hotels compete harder.
  expect(priceTuning.rows.at(-1).profitChange).toBeLessThan(priceTuning.rows[0].profitChange);
  const best = priceTuning.best.find(({ objective }) => objective === "consumerSurplusChange");
  expect(best.surplusChange).not.toBe(
    priceTuning.rows.find(({ alpha }) => alpha === best.alpha).surplusChange,
  );
  const page = renderReport(results);
  for (const [caption, texts] of [
    ["Each side's change against the default", ["α, the weight on price", "■ Hotel profit"]],
    ["The frontier", ["Hotel profit", "Platform revenue"]],
    ["With and without fees", ["Fees shown", "■ Consumer surplus"]],
    ["With substitutes", ["Personalised", "Fixed prices"]],
  ])
    expect(chartTexts(page, caption)).toEqual(expect.arrayContaining(texts));
});
