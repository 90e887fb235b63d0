import { Random } from "@twosided/core-math";
import * as welfare from "../src";
import { PRICES, rankedDemand, rankerOf } from "./fixtures";

const demand = rankedDemand();
const ranker = rankerOf(demand);
const market = { demand, ranker, prices: PRICES, commission: 0.1 };
const draws = 400;

function costRows() {
  const random = Random.fromSeed(1);
  return Array.from({ length: 300 }, (_, row) => {
    const shock = random.normal();
    const shifter = random.normal();
    const size = random.normal();
    const quantity = 4 + shifter - 0.7 * shock;
    const cost = 1 + 0.5 * size + 0.3 * quantity + 0.1 * quantity ** 2 + 0.5 * shock;
    return { cost, quantity, shifter, size, stars: row % 2, market: row % 30 };
  });
}

const curve = {
  cost: "cost",
  quantity: "quantity",
  class: "stars",
  controls: ["size"],
  instruments: ["shifter"],
};
const rivals = { market: "market", features: ["size"] };

export const results = {
  "certified Bertrand equilibrium": async () => ({
    logit: await welfare.solvePrices(
      welfare.logitDemand({
        utilities: [
          [2, 1, 0],
          [0, 1, 3],
        ],
        priceCoefficients: [-1, -0.5],
      }),
      { costs: [1, 0.5, 2], owners: [0, 0, 1] },
    ),
    ranked: await welfare.solvePrices(demand, { ranker, costs: 0.5, draws }),
  }),
  "inversion of first-order conditions": () => welfare.recoverCosts([market], { draws }),
  "two-stage least squares": async () => ({
    fit: await welfare.fitTwoStageLeastSquares(costRows(), {
      outcome: "cost",
      endogenous: ["quantity"],
      exogenous: ["size"],
      instruments: ["shifter", "market"],
    }),
    blp: welfare.blpInstruments(costRows(), rivals),
    differentiation: welfare.differentiationInstruments(costRows(), rivals),
  }),
  "cost curve by two-stage least squares": () => welfare.fitCostCurve(costRows(), curve),
  "cost curve in three steps": () =>
    welfare.fitCostCurve(costRows(), { ...curve, method: "three-step" }),
  "cost curve shrunk by class": () => welfare.fitShrunkCostCurve(costRows(), curve),
  "elasticities under a ranker": () => welfare.elasticities(market, { draws }),
  "welfare table": () =>
    welfare.solveWelfare(
      [
        {
          ...market,
          costCurve: { linear: 1 },
          alternatives: { personal: rankerOf(demand, -0.4, 1) },
        },
      ],
      { draws },
    ),
  "accounts at given prices": () => welfare.measureWelfare({ ...market, costs: 0.5 }, { draws }),
  "policy frontier": () =>
    welfare.solveFrontier([market], {
      values: [0, 1.5],
      policy: (alpha) => welfare.tunePrice(demand.lists, ranker, { alpha, reference: 1.4 }),
      draws,
    }),
};
