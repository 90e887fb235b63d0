import { takeRows } from "@twosided/core-math";
import { expect, it } from "vitest";
import { defineSearchDemand } from "../src";
import { hotelLists, hotelLog, hotelModel, hotelTruth } from "./hotels";

const lists = hotelLists(100, { length: 12 });
const define = (changes) =>
  defineSearchDemand(lists, { ...hotelModel, coefficients: { ...hotelTruth, ...changes } });
const few = takeRows(hotelLog(define({}), lists), [...Array(lists.search.indexOf(6)).keys()]);

function largestError(found, exact) {
  const errors = Object.keys(exact).flatMap((part) =>
    Array.from(exact[part], (chance, row) => Math.abs(found[part][row] - chance) / (chance || 1)),
  );
  return Math.max(...errors);
}

it.each([{}, { lambda: 0.9 }, { lambda: 0.05 }, { outside: 6 }, { searchCost: -4 }])(
  "predicts from polynomials within the tolerance of the plain integral, at %o",
  (changes) => {
    const model = define(changes);
    const exact = model.predict(few, { tolerance: 1e-7 });
    expect(largestError(model.predict(few), exact)).toBeLessThan(1e-4);
  },
);

it("is as accurate for clicks that lead to no purchase", () => {
  const model = define({});
  const sampling = "clicks-and-bookings";
  const exact = model.predict(few, { sampling, tolerance: 1e-7 });
  // Conditioning divides by a difference of chances.
  expect(largestError(model.predict(few, { sampling }), exact)).toBeLessThan(3e-4);
});

it("stays near the whole rule over tastes when it thins it for many searches", () => {
  const model = define({});
  const error = largestError(model.predict(lists), model.predict(few, { tolerance: 1e-7 }));
  expect(error).toBeLessThan(2e-4);
});
