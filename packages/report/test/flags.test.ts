import { expect, it } from "vitest";
import { inFlags } from "../src/files";

const FLAGS = {
  clickRate: "--click-rate",
  lambda: "--lambda",
  searches: "--searches",
  minPrice: "--min-price",
  maxPrice: "--max-price",
  commission: "--commission",
};

it.each([
  ['runStudy: option "clickRate" is 7: Too big.', "--click-rate is 7: Too big."],
  ['runStudy: option "simulation.searches" is 0: Too small.', "--searches is 0: Too small."],
  ['Or give a "clickRate", or fix "lambda".', "Or give --click-rate, or fix --lambda."],
  ["log.csv, row 2: set the option minPrice.", "log.csv, row 2: set --min-price."],
  [
    "Change the options minPrice and maxPrice (--min-price, --max-price).",
    "Change --min-price and --max-price.",
  ],
])("puts %s in flags", (message, worded) => {
  expect(inFlags(message, FLAGS)).toBe(worded);
});

it.each([
  'shop.yaml: option "commission" is 7: Too big.',
  'Policy "dearer": option "commission" is 7: Too big.',
  'fit: option "constructor" is 1: Too big.',
  'The column "lambda" is absent, so the outside option is set to zero.',
])("leaves %s, which speaks of no flag", (message) => {
  expect(inFlags(message, FLAGS)).toBe(message);
});
