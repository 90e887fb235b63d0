import { groupRows, Random, rowsOfGroup } from "@twosided/core-math";
import { expediaFolds } from "../../packages/learning-to-rank/test/real-data.js";

const JITTERED = /price|score2|distance|adr_usd|affinity/;

function appeal(row) {
  const value = (name, otherwise) => (Number.isNaN(row(name)) ? otherwise : row(name));
  const stars = value("prop_starrating", 3);
  return (
    -0.9 * Math.log(Math.min(1000, 10 + value("price_usd", 100))) +
    0.3 * stars +
    0.15 * value("prop_review_score", 3) +
    0.35 * Math.log(0.01 + value("prop_location_score2", 0)) +
    0.3 * value("promotion_flag", 0) * (1 + (value("srch_length_of_stay", 1) > 2)) -
    0.4 * Math.abs(stars - value("visitor_hist_starrating", stars)) +
    0.2 * (value("comp2_rate", 0) + value("comp5_rate", 0) + value("comp8_rate", 0))
  );
}

let sample;

/** Real searches, drawn with replacement and jittered, with clicks from a known logit. */
export async function clickLog(rowCount, seed) {
  const { all, features } = await (sample ??= expediaFolds());
  const groups = groupRows(all, "query");
  const random = Random.fromSeed(seed, "expedia-shaped");
  const [query, label, ...columns] = Array.from(
    { length: features.length + 2 },
    () => new Float32Array(rowCount),
  );
  const byName = Object.fromEntries(features.map((name, k) => [name, columns[k]]));
  for (let first = 0, id = 0; first < rowCount; id++) {
    const rows = rowsOfGroup(groups, random.integer(groups.ids.length)).subarray(
      0,
      rowCount - first,
    );
    features.forEach((name, k) => {
      const factor = JITTERED.test(name) ? Math.exp(0.05 * random.normal()) : 1;
      rows.forEach((row, i) => (columns[k][first + i] = all[name][row] * factor));
    });
    const utilities = Array.from(
      rows,
      (_, i) => appeal((name) => byName[name][first + i]) + random.gumbel(),
    );
    const [best, second] = [...utilities.keys()].sort((a, b) => utilities[b] - utilities[a]);
    label[first + best] = random.uniform() < 0.69 ? 5 : 1;
    if (random.uniform() < 0.1 && second !== undefined) label[first + second] = 1;
    query.fill(id, first, (first += rows.length));
  }
  return { query, label, ...byName };
}
