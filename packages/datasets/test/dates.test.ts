import { expect, it } from "vitest";
import { dateColumn } from "../src";

const times = (dates, order?) => [...dateColumn({ day: dates }, "day", order)];
const DAY = Date.UTC(2013, 3, 25);
const MOMENT = Date.UTC(2013, 3, 25, 20, 32);

it.each([
  "2013-04-25 20:32:00",
  "2013/04/25 20:32",
  "2013-04-25T22:32:00+02:00",
  "2013-04-26 02:02:00.000000 +0530",
  "2013-04-25 20:32:00+00",
  "20130425T203200Z",
  "4/25/2013 8:32 PM",
  "4/25/13 20:32",
  "25.04.2013 20:32",
  "25-Apr-13 20:32",
  "25apr2013 20:32:00",
  "25APR2013:20:32:00",
  "April 25th, 2013 8:32pm",
  "Thu, 25 Apr 2013 20:32:00 GMT",
  201304252032,
  "20130425203200",
  MOMENT / 1000,
  `${MOMENT / 1000}.0`,
  MOMENT,
  MOMENT * 1000,
  `${MOMENT}000000`,
  new Date(MOMENT),
])("reads the moment %s", (cell) => {
  expect(times([cell])).toEqual([MOMENT]);
});

it.each([20130425, "20130425", "25apr2013", "2013-4-25", "2013-04-25 12:00 AM"])(
  "reads the day %s",
  (cell) => {
    expect(times([cell])).toEqual([DAY]);
  },
);

it("keeps the letter T of a month, and fractions of a second", () => {
  expect(times(["25OCT2013", "1 Sept 2013 00:00:01.25"])).toEqual([
    Date.UTC(2013, 9, 25),
    Date.UTC(2013, 8, 1, 0, 0, 1, 250),
  ]);
});

it("takes the order from the column, and never guesses it", () => {
  expect(times(["01/02/2013", "13/02/2013"])[0]).toBe(Date.UTC(2013, 1, 1));
  expect(times(["01/02/2013"], "month-first")).toEqual([Date.UTC(2013, 0, 2)]);
  expect(times(["01.02.2013"], "month-first")).toEqual([Date.UTC(2013, 0, 2)]);
  expect(() => times(["01/01/2013", "01/02/2013"])).toThrow(/row 2.*day or the month first/);
  for (const text of ["24-01-13", "24/01/13", "24.01.13"]) {
    expect(() => times([text])).toThrow(/row 1.*day or the year first/);
    expect(times([text], "year-first")).toEqual([Date.UTC(2024, 0, 13)]);
    expect(times([text], "day-first")).toEqual([Date.UTC(2013, 0, 24)]);
  }
  expect(times(["31/12/99"])).toEqual([Date.UTC(1999, 11, 31)]);
});

it.each([
  [["2013-04-25", "2013-02-30"]],
  [["2013-04-25", "2013-04-25 25:00"]],
  [["2013-04-25", "2013-04-25 13:00 PM"]],
  [["2013-04-25", "2013-04-25 10:00 EST"]],
  [["2013-04-25", "4/25/201"]],
  [["13/02/2013", "02/13/2013"]],
  [[20130425, 20130231]],
  [[20130425, 41389]],
  [[MOMENT, MOMENT / 1000]],
  [[MOMENT, NaN]],
])("refuses the second of %j", (cells) => {
  expect(() => times(cells)).toThrow('Column "day", row 2');
});
