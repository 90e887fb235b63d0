import { logistic, Random } from "@twosided/core-math";

export const positionOf = (slot) => 1 + slot + Math.floor(slot / 5);
export const PRICE_WEIGHT = -1.5;
export const trueSlotCoefficient = (slot) => 0.7 + 1.3 * Math.exp(-slot / 6);

export function toColumns(rows) {
  return Object.fromEntries(
    Object.keys(rows[0]).map((name) => [name, Float64Array.from(rows, (row) => row[name])]),
  );
}

/**
 * Lists drawn from a sequential logit whose score is linear in log price, which rises with stars
 * and location. `bend` adds terms that no linear model has. Every sixth position is empty.
 */
export function simulatePlatformLog({ queries, hotels = 3000, noise = 4, bend = 0, seed = 1 }) {
  const random = Random.fromSeed(seed, "platform");
  const stock = Array.from({ length: hotels }, () => {
    const stars = 1 + random.integer(5);
    const location = random.normal();
    const usual = 3.8 + 0.25 * stars + 0.2 * location + 0.25 * random.normal();
    const hotel = { stars, location, review: 0.3 * stars + random.normal(), usual };
    for (let k = 0; k < noise; k++) hotel[`noise${k}`] = random.normal();
    return hotel;
  });
  const rows = [];
  for (let query = 0; query < queries; query++) {
    const nights = 1 + random.integer(5);
    const left = Array.from({ length: 15 + random.integer(21) }, () => {
      const hotel = random.integer(hotels);
      const { usual, stars, location, review } = stock[hotel];
      const logPrice = usual + 0.15 * random.normal();
      const promotion = +(random.uniform() < 0.2);
      const linear =
        PRICE_WEIGHT * logPrice + 0.5 * stars + 0.6 * location + 0.2 * review + 0.4 * promotion;
      const truth = linear + bend * (Math.abs(location) + (stars === 4) - promotion * review * 0.5);
      return {
        hotel,
        query,
        slot: 0,
        truth,
        price: Math.exp(logPrice),
        logPrice,
        gap: logPrice - usual,
        nights,
        promotion,
      };
    });
    for (let slot = 0; left.length > 0; slot++) {
      const utilities = left.map((row) => trueSlotCoefficient(slot) * row.truth + random.gumbel());
      const [row] = left.splice(utilities.indexOf(Math.max(...utilities)), 1);
      row.slot = positionOf(slot);
      rows.push(row);
    }
  }
  const log = toColumns(rows);
  const traits = Object.keys(stock[0]).filter((name) => name !== "usual");
  for (const name of traits) log[name] = log.hotel.map((hotel) => stock[hotel][name]);
  return { log, features: ["logPrice", "gap", "nights", "promotion", ...traits] };
}

/** Graded labels from a known score, with a column of few values, a sparse one and one of noise. */
export function simulateGradedLog({ queries, size = 20, seed = 1 }) {
  const random = Random.fromSeed(seed, "graded");
  const rows = Array.from({ length: queries * size }, (_, row) => {
    const a = random.normal();
    const b = random.normal();
    const noise = random.normal();
    const level = random.integer(4);
    const sparse = random.uniform() < 0.2 ? random.integer(9) : NaN;
    const truth = a - Math.abs(b) + 0.4 * level + (Number.isNaN(sparse) ? 0 : 1);
    const label = Math.max(0, Math.min(3, Math.floor(truth + 0.5 * random.normal())));
    return { query: Math.floor(row / size), a, b, noise, level, sparse, truth, label };
  });
  return toColumns(rows);
}

export const GRADED = {
  query: "query",
  label: "label",
  features: ["a", "b", "noise", "level", "sparse"],
};

/**
 * Clicks on lists that an old ranker ordered mostly by `hype`, which hardly matters to anyone. A row
 * is looked at with chance 1 / position; `fairClick` is a click had every row been looked at.
 */
function simulateBiasedClicks({ queries, seed = 1 }) {
  const random = Random.fromSeed(seed, "clicks");
  const rows = Array.from({ length: queries }, (_, query) =>
    Array.from({ length: 15 }, () => {
      const quality = random.normal();
      const fit = random.normal();
      const hype = random.normal();
      const appeal = logistic(quality - Math.abs(fit) + 0.1 * hype - 1);
      const fairClick = +(random.uniform() < appeal);
      return {
        query,
        quality,
        fit,
        hype,
        appeal,
        fairClick,
        old: hype + 0.3 * quality + 0.5 * random.normal(),
      };
    })
      .sort((a, b) => b.old - a.old)
      .map((row, rank) => ({
        ...row,
        position: rank + 1,
        click: row.fairClick * (random.uniform() < 1 / (rank + 1)),
      })),
  );
  return toColumns(rows.flat());
}

/** NDCG@10 against true appeal, after training on biased, corrected and fair clicks. */
export async function compareCorrections(fitLambdaMart, evaluateRanking, { queries, ...options }) {
  const log = simulateBiasedClicks({ queries, seed: options.seed });
  const held = simulateBiasedClicks({ queries: 1000, seed: 0 });
  const measure = async (roles) => {
    const ranker = await fitLambdaMart(log, {
      query: "query",
      features: ["quality", "fit", "hype"],
      ...options,
      ...roles,
    });
    return evaluateRanking(held, ranker.predict(held), {
      query: "query",
      label: "appeal",
      gain: "linear",
      cutoff: 10,
    }).ndcg;
  };
  const biased = await measure({ label: "click" });
  const corrected = await measure({ label: "click", slot: "position" });
  const fair = await measure({ label: "fairClick" });
  return { biased, corrected, fair, gapClosed: (corrected - biased) / (fair - biased) };
}
