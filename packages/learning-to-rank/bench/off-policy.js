// The coverage and error of the off-policy estimates, against enumeration. Its argument is the number of logs.
import { mean } from "@twosided/core-math";
import { estimateRankings } from "../dist/off-policy.js";
import { logsOf, makeWorld, REWARDS, ROLES, trueValue } from "../test/off-policy/world.js";

const RUNS = Number(process.argv[2] ?? 500);
const QUERIES = 2000;
const CASES = [
  ["item-position", "random", { scores: "fresh" }],
  ["item-position", { scores: "old", noise: 1 }, { scores: "fresh", noise: 0.5 }],
  ["cascade", "random", { scores: "fresh", noise: 0.5 }],
  ["cascade", { scores: "old", randomShare: 0.5 }, { scores: "fresh", noise: 1 }],
];

for (const [behaviour, logging, ranking] of CASES) {
  const world = makeWorld({ behaviour });
  const draw = logsOf(world, logging);
  const options = { ...ROLES, behaviour, logging, features: ["price"], product: "product" };
  const runs = Array.from(
    { length: RUNS },
    (_, seed) => estimateRankings(draw(QUERIES, seed), { ranking }, { ...options, seed }).rows,
  );
  const [truths, before] = [ranking, logging].map((policy) =>
    Object.fromEntries(REWARDS.map((reward) => [reward, trueValue(world, policy, reward)])),
  );
  console.log(JSON.stringify({ behaviour, logging, ranking }));
  console.table(
    runs[0].map(({ reward, estimator }, index) => {
      const truth = truths[reward];
      const meanOf = (value) => mean(runs.map((rows) => value(rows[index])));
      const percent = (value) => +(100 * value).toFixed(1);
      const covers = ({ lower, upper }, value) => +(lower <= value && value <= upper);
      return {
        reward,
        estimator,
        bias: percent(meanOf(({ estimate }) => estimate / truth - 1)),
        error: percent(Math.sqrt(meanOf(({ estimate }) => (estimate / truth - 1) ** 2))),
        covered: percent(meanOf((row) => covers(row, truth))),
        changeCovered: percent(
          meanOf((row) => covers(row.relativeChange, truth / before[reward] - 1)),
        ),
        weak: percent(meanOf(({ status }) => +(status === "weak"))),
      };
    }),
  );
}
