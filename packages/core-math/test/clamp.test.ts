import { expect, test } from "vitest";
import { clamp } from "../src/internal";

test("clamp moves a number to the nearer limit, and does not hide a NaN", () => {
  expect([-Infinity, 1.5, 7, NaN].map((value) => clamp(value, 1, 2))).toEqual([1, 1.5, 2, NaN]);
});
