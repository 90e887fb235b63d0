import { describe } from "vitest";
import { BROWSERS } from "../browser/index.js";
import { addressTests } from "./page/address";
import { layoutTests } from "./page/layout";
import { learnerTests } from "./page/learners";
import { logTests } from "./page/log";
import { frontierTests, marketTests, policyTests } from "./page/town";
import { visitPlayground } from "./page/visit";

// One page in each browser serves every test, since starting a browser costs more than most do.
describe.each(BROWSERS)("in $name", (browser) => {
  const visit = visitPlayground(browser);
  describe("the marketplace", () => marketTests(visit));
  describe("the address", () => addressTests(visit));
  describe("policies", () => policyTests(visit));
  describe("the frontier", () => frontierTests(visit));
  describe("the learners", () => learnerTests(visit));
  describe("a visitor's log", () => logTests(visit));
  describe("the layout", () => layoutTests(visit));
});
