import { expect, it } from "vitest";
import { selectRuns } from "../harness/catalogue.js";
import { renderResults, renderSummary } from "../harness/page.js";
import { noWorse, sameNumbers } from "../harness/peers.js";
import { mergeResults } from "../harness/results.js";
import { missesOf } from "../harness/targets.js";

const cases = [
  { name: "math/a", title: "A", unit: "rows", sizes: [1, 10, 100] },
  { name: "math/b", title: "B", unit: "rows", sizes: [5], onRequest: true },
];
const result = (size, seconds, rest) => ({ name: "math/a", size, seconds, peers: [], ...rest });
const peer = (seconds, rest) => ({
  name: "P",
  kind: "r",
  seconds,
  agrees: true,
  text: "same",
  ...rest,
});

it("keeps earlier results that a partial run does not replace, and drops those of old sizes", () => {
  const merged = mergeResults(cases, [result(10, 1), result(1, 2), result(7, 3), result(10, 4)]);
  expect(merged).toEqual([result(1, 2), result(10, 4)]);
});

it("runs a long case only when it is named", () => {
  const names = (...filters) =>
    selectRuns(cases, filters, ["usual"]).map((run) => run.benchmark.name);
  expect(names()).toEqual(["math/a"]);
  expect(names("math")).toEqual(["math/a"]);
  expect(names("b")).toEqual(["math/b"]);
});

it("names each missed target", () => {
  expect(missesOf(result(1, 4, { two: 2, peers: [peer(9, { two: 5 })] }))).toEqual([]);
  expect(missesOf(result(1, 4, { two: 3, peers: [peer(9, { two: 3 })] }))).toEqual([
    "1.0× the speed of P on two threads",
    "two threads give 1.33× one",
  ]);
  expect(missesOf(result(1, 0.2, { two: 0.4 }))).toEqual(["two threads give 0.50× one"]);
  expect(missesOf(result(1, 1, { peers: [peer(9, { agrees: false, text: "differs" })] }))).toEqual([
    "P: differs",
  ]);
});

it("shows losses, missing peers and cases that have not run", () => {
  const page = renderResults(cases, [
    result(1, 2, { peers: [peer(1), { name: "Q", missing: true }] }),
  ]);
  for (const text of ["**0.5×**", "not installed", "not run yet"]) expect(page).toContain(text);
});

it("sums up races with the quickest program, on either thread count, and no other baseline", () => {
  const baselines = [peer(0.1, { kind: "paper" }), peer(900, { kind: "recorded" })];
  const summary = renderSummary([
    result(1, 1, { peers: [peer(9), peer(3), ...baselines] }),
    result(10, 2, { two: 2, peers: [peer(3, { two: 1 })] }),
    result(100, 5, { peers: baselines }),
  ]);
  expect(summary).toContain("0.5 to 3 times the quickest peer's. We are slower in 1 of 2");
  expect(renderSummary([result(1, 0.2), result(10, 4)])).toContain("Runs take 200 ms to 4 s.");
});

it("fails answers that differ", () => {
  const check = sameNumbers("values", 1e-3);
  const verdicts = [[1, 2.001], [1, 2.1], [1], [1, NaN]].map(
    (theirs) => check([1, 2], theirs).agrees,
  );
  expect(verdicts).toEqual([true, false, false, false]);
  expect(noWorse("NDCG", 0.01, 2)(0.5, 0.52).agrees).toBe(false);
});
