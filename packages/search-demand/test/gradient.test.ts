import { describe, expect, it } from "vitest";
import { defineSearchDemand } from "../src";
import { readActions } from "../src/design/actions";
import { learnDesign } from "../src/design/design";
import { layOut, toStructure } from "../src/design/layout";
import { groupSearches } from "../src/design/searches";
import { fitSchema } from "../src/fit/options";
import { kernelState, likelihoodKernel, movingCells } from "../src/likelihood/kernel";
import { collectSums, orderPass } from "../src/likelihood/passes";
import { buildSample } from "../src/likelihood/sample";
import { hotelLists, hotelLog, hotelModel, hotelTruth } from "./hotels";
import { indicesWhere, takeRows } from "@twosided/core-math";

const lists = hotelLists(40, { length: 7 });
const truth = defineSearchDemand(lists, {
  ...hotelModel,
  searchCost: { knots: [4] },
  coefficients: { ...hotelTruth, outside: 0.5 },
});
const complete = { ...hotelLog(truth, lists), person: lists.search.map((search) => search >> 1) };
const withClick = new Set(complete.search.filter((_, row) => complete.clicked[row]));
const clicksOnly = takeRows(
  complete,
  indicesWhere(lists.search.length, (row) => withClick.has(lists.search[row])),
);

const inOrder = { clickOrder: "clickOrder", random: [], correlated: [] };
const scrolling = { discovery: true, searchCost: {}, random: [], correlated: [] };
const values = { ...hotelTruth, discovery: 2, "discovery:logSlot": -0.5 };
const everyTaste = {
  random: ["outside", "stars=4", "location:1", "searchCost:logSlot:1"],
  correlated: [["outside", "location:1"]],
};

describe.each([
  ["a complete log", complete, "complete", {}],
  ["a log of clicks and bookings", clicksOnly, "clicks-and-bookings", {}],
  ["a panel with tastes on any term", clicksOnly, "clicks", { consumer: "person", ...everyTaste }],
  ["normal shocks", clicksOnly, "clicks-and-bookings", { errors: "normal" }],
  ["three kinds of visitor", clicksOnly, "clicks-and-bookings", { visitorKinds: 3 }],
  ["discovery", complete, "complete", { ...scrolling, discovery: { shown: 2 } }],
  ["discovery by two kinds", clicksOnly, "clicks-and-bookings", { ...scrolling, visitorKinds: 2 }],
  [
    "discovery with normal shocks",
    clicksOnly,
    "clicks-and-bookings",
    { ...scrolling, errors: "normal" },
  ],
  ["ordered, free clicks", clicksOnly, "complete", { ...inOrder, freeFirstClick: true }],
  [
    "ordered, free, normal clicks",
    clicksOnly,
    "complete",
    { ...inOrder, freeFirstClick: true, errors: "normal" },
  ],
  [
    "the smoothed simulator",
    complete,
    "complete",
    {},
    { kind: "smoothed", inequalities: "maxima" },
  ],
  [
    "pairwise smoothing",
    complete,
    "complete",
    inOrder,
    { kind: "smoothed", inequalities: "pairs" },
  ],
  ["GHK", complete, "complete", { ...inOrder, errors: "normal" }, { kind: "ghk" }],
])("the likelihood of %s", (_, table, sampling, changes, method = undefined) => {
  it("has the gradient that finite differences give", () => {
    const settings = fitSchema.parse({ ...hotelModel, ...changes });
    const searches = groupSearches(table, settings);
    const design = learnDesign(table, searches, settings);
    const actions = readActions(table, searches, settings);
    const state = kernelState(buildSample({ table, searches, design, actions, sampling }));
    const runChunk = likelihoodKernel.prepare(state);
    const layout = layOut(design);
    let step = 0;
    const sums = (structure) => {
      orderPass(state, structure, {
        integration: { draws: 3 },
        depth: 20,
        simulator: method && { ...settings.simulator, draws: 3, seed: 1, ...method },
        stride: 1,
        products: "none",
      });
      step++;
      state.sums.forEach((_, chunk) => runChunk(step, chunk));
      return collectSums(state);
    };
    const structure = toStructure(
      layout,
      layout.parameters.map(({ term }) => values[term] ?? 0.3),
    );
    const { score } = sums(structure);
    const width = method ? 1e-6 : 1e-4;
    for (const cell of movingCells(design).slice(0, design.errors === "normal" ? -1 : undefined)) {
      const [up, down] = [width, -width].map(
        (move) => sums(structure.with(cell, structure[cell] + move)).totals[0],
      );
      const slope = (up - down) / (2 * width);
      expect(Math.abs(score[cell] - slope), `cell ${cell}`).toBeLessThan(
        2e-4 * (10 + Math.abs(slope)),
      );
    }
  });
});
