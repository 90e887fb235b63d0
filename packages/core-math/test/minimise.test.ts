import { describe, expect, it } from "vitest";
import { minimise } from "../src";

const rosenbrock = ([x, y]) => ({
  value: 100 * (y - x * x) ** 2 + (1 - x) ** 2,
  gradient: Float64Array.of(-400 * x * (y - x * x) - 2 * (1 - x), 200 * (y - x * x)),
});

describe("minimise", () => {
  it("follows Rosenbrock's valley from gradients alone", async () => {
    const { point, converged } = await minimise(rosenbrock, [-1.2, 1], { tolerance: 1e-14 });
    expect(converged).toBe(true);
    expect(point[0]).toBeCloseTo(1, 5);
    expect(point[1]).toBeCloseTo(1, 5);
  });

  it("stops on a bound and says so", async () => {
    const { point, atBound } = await minimise(rosenbrock, [-1.2, 1], { upper: [0.5, Infinity] });
    expect(point[0]).toBe(0.5);
    expect(point[1]).toBeCloseTo(0.25, 4);
    expect(atBound).toEqual([true, false]);
  });

  it("takes one step on a badly scaled quadratic that states its curvature", async () => {
    const quadratic = async ([x, y]) => ({
      value: 1e8 * (x - 1) ** 2 + 1e-6 * (y - 500) ** 2,
      gradient: Float64Array.of(2e8 * (x - 1), 2e-6 * (y - 500)),
      curvature: Float64Array.of(2e8, 0, 0, 2e-6),
    });
    const { point, iterations } = await minimise(quadratic, [0, 0]);
    expect(iterations).toBe(1);
    expect(point[1]).toBeCloseTo(500, 6);
  });

  it("steps back from where the function is undefined", async () => {
    const barrier = ([x]) => ({ value: x - Math.log(x), gradient: Float64Array.of(1 - 1 / x) });
    expect((await minimise(barrier, [30])).point[0]).toBeCloseTo(1, 3);
  });

  it("reports a search that stalls against a wall as not converged", async () => {
    // Only a twenty-fifth of each step is allowed, so damping rises at every one.
    let calls = 0;
    const walled = ([x]) => ({
      value: calls++ % 3 === 0 ? x : Infinity,
      gradient: Float64Array.of(1),
      curvature: Float64Array.of(1),
    });
    const { converged, point } = await minimise(walled, [0]);
    expect(converged).toBe(false);
    expect(point[0]).toBeLessThan(0);
  });

  it("does not claim to have converged on an unbounded function", async () => {
    const slope = ([x]) => ({ value: x, gradient: Float64Array.of(1) });
    expect((await minimise(slope, [0], { maxIterations: 20 })).converged).toBe(false);
  });
});
