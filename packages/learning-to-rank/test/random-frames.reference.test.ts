import { filterRows } from "@twosided/core-math";
import { readSvmlight } from "@twosided/datasets";
import { expect, test } from "vitest";
import { loadRanker, parseLightGbmModel, parseXgboostModel } from "../src/index";
import { askPython } from "./ask-python.js";
import { expectClose } from "./support.js";

const FRAMES = Number(process.env.RANDOM_FRAMES ?? 240);
const seeds = (length) => Array.from({ length }, (_, seed) => seed);

test("models of random frames score as their libraries do, or ask which columns were categories", () => {
  // In the last two, a category with an unused label stands beside whole numbers that fit it better.
  const cases = askPython("random-frames.py", {
    kind: "frame",
    seeds: [...seeds(FRAMES), 323, 1235],
  });
  const wrong = [];
  const asked = [];
  const exported = cases.map(({ seed, isLightGbm, text, raw, columns, categories }) => {
    const check = (ranker) => {
      const scores = loadRanker(JSON.stringify(ranker)).predict(columns);
      const tolerance = isLightGbm ? 1e-9 : 1e-5;
      if (!raw.every((score, row) => Math.abs(score - scores[row]) < tolerance)) wrong.push(seed);
      return ranker;
    };
    if (!isLightGbm) return check(parseXgboostModel(text));
    try {
      check(parseLightGbmModel(text));
    } catch (error) {
      expect(error.message, `seed ${seed}`).toMatch("pandasCategories");
      asked.push(seed);
    }
    return check(parseLightGbmModel(text, { pandasCategories: categories }));
  });
  expect(wrong).toEqual([]);
  expect(asked.length).toBeLessThan(0.15 * FRAMES);

  const requests = cases.map(({ columns, categories }, k) => ({
    text: exported[k].toLightGbm(),
    columns,
    labelled: categories,
    shap: false,
  }));
  askPython("peers.py", { cases: requests }).forEach(({ raw }, k) => {
    expectClose(raw, cases[k].raw, 1e-5);
    expectClose(parseLightGbmModel(requests[k].text).predict(cases[k].columns), raw, 1e-9);
  });
});

test("entries that a sparse file leaves out are missing for XGBoost, and 0 for LightGBM", async () => {
  for (const { file, sparse, dense, lightGbm } of askPython("random-frames.py", {
    kind: "sparse",
    seeds: seeds(5),
  })) {
    const table = await readSvmlight(new TextEncoder().encode(file));
    const ranker = loadRanker(JSON.stringify(parseXgboostModel(sparse.text)));
    expectClose(ranker.predict(table), sparse.raw, 1e-5);
    const isOdd = (row) => row % 2 === 1;
    expectClose(
      ranker.predict(filterRows(table, isOdd)),
      sparse.raw.filter((_, row) => isOdd(row)),
      1e-5,
    );
    expectClose(parseXgboostModel(dense.text, { absent: "zero" }).predict(table), dense.raw, 1e-5);
    const features = ["f0", "f1", "f2"];
    expectClose(parseLightGbmModel(lightGbm.text, { features }).predict(table), lightGbm.raw, 1e-9);
  }
});
