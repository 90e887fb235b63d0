import { poolExecutor, Random } from "@twosided/core-math";
import { expect, test } from "vitest";
import { fitLambdaMart, fitOutOfFold, fitPlatformModel } from "../dist/index.js";
import { scoreTask } from "./portable-worker.js";

test("each kind of fitted ranker scores on a worker as it does here", async () => {
  const random = Random.fromSeed(1);
  const rows = Array.from({ length: 600 }, (_, row) => ({
    search: Math.floor(row / 6),
    slot: 1 + (row % 6),
    label: Number(row % 6 < 2),
    stars: 2 * random.normal() - (row % 6),
  }));
  const options = { query: "search", features: ["stars"], trees: 5, threads: 1 };
  const models = [
    await fitLambdaMart(rows, { ...options, label: "label" }),
    await fitOutOfFold(rows, { ...options, label: "label" }),
    await fitPlatformModel(rows, { ...options, slot: "slot" }),
  ];
  const workerModule = new URL("portable-worker.js", import.meta.url);
  const executor = poolExecutor({ workerModule, threads: 2, inlineBudget: 0 });
  const found = await executor.map(
    scoreTask,
    models.map((model) => ({ model, rows })),
  );
  await executor.close();
  expect(found).toEqual(
    models.map((model) => ({ isMainThread: false, scores: model.predict(rows) })),
  );
});
