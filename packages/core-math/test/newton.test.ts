import { expect, test } from "vitest";
import { maximise, newtonPoints } from "../src/internal";

// −Σ log cosh(x − top): a full Newton step diverges from further than about 1.09.
const top = [3, -40];
const slopes = (point) => point.map((x, i) => -Math.tanh(x - top[i]));
const bends = (point) => point.map((x, i) => 1 / Math.cosh(x - top[i]) ** 2);
const start = Float64Array.of(6, -38);

test("halved steps reach a top that whole steps would leave", () => {
  const { point, converged } = maximise(
    (at) => ({
      logLikelihood: -at.reduce((total, x, i) => total + Math.log(Math.cosh(x - top[i])), 0),
      gradient: slopes(at),
      information: bends(at),
    }),
    start,
    { steps: 50, tolerance: 1e-10 },
  );
  expect([converged, ...point]).toEqual([true, expect.closeTo(3, 8), expect.closeTo(-40, 8)]);
});

test("the gradient alone is enough to judge the steps", () => {
  const points = newtonPoints((at) => {
    const gradient = slopes(at);
    return { gradient, step: bends(at).map((bend, i) => gradient[i] / bend) };
  }, start);
  const last = Array.from({ length: 30 }, () => points.next().value).at(-1);
  expect([...last.point]).toEqual([expect.closeTo(3, 10), expect.closeTo(-40, 10)]);
});

test("a top at infinity is not called converged", () => {
  const evaluate = ([x]) => ({
    logLikelihood: -Math.exp(-x),
    gradient: Float64Array.of(Math.exp(-x)),
    information: Float64Array.of(Math.exp(-x)),
  });
  const found = maximise(evaluate, Float64Array.of(0), { steps: 60, tolerance: 1e-8 });
  expect([found.converged, found.point[0]]).toEqual([false, 60]);
});
