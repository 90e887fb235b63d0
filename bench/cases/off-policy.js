import { Random } from "@twosided/core-math";
import { estimateRankings } from "@twosided/learning-to-rank/off-policy";

const LENGTH = 25;

/** Lists that were sorted by `old` plus Gumbel noise of scale 1. */
function simulate(queries) {
  const random = Random.fromSeed(1, "off-policy");
  const column = (value) => Float64Array.from({ length: queries * LENGTH }, (_, row) => value(row));
  const fresh = column(() => random.normal());
  const old = column((row) => 0.3 * fresh[row]);
  const noisy = column((row) => old[row] + random.gumbel());
  const query = column((row) => Math.floor(row / LENGTH));
  const rivals = (row) => noisy.subarray(query[row] * LENGTH, (query[row] + 1) * LENGTH);
  const slot = column((row) => rivals(row).filter((score) => score >= noisy[row]).length);
  const clicked = column((row) => +(random.uniform() < (0.2 * Math.exp(fresh[row])) / slot[row]));
  return { query, slot, old, fresh, clicked };
}

const estimating = (more) => ({
  unit: "queries",
  sizes: [100, 4000, 40_000],
  prepare({ size }) {
    const log = simulate(size);
    const logging = { scores: "old", noise: 1 };
    const options = { query: "query", slot: "slot", rewards: ["clicked"], logging, ...more };
    return () => estimateRankings(log, { fresh: { scores: "fresh", noise: 1 } }, options);
  },
});

export default [
  {
    name: "off-policy/item-position",
    title: "`estimateRankings`: three estimators, by item and position, on noisy lists of 25",
    ...estimating({}),
  },
  {
    name: "off-policy/cascade",
    title: "`estimateRankings`: the same, for a cascade",
    ...estimating({ behaviour: "cascade" }),
  },
];
