// Burges (2010): each pair's logistic loss, weighted by what swapping the two does to the metric.
// For every metric that is the gap in gain times the gap in what the two ranks are worth.
// For a pair in which j has the higher gain, with ρ = 1 / (1 + exp(ψ_j − ψ_k)),
//   Δ = |gap in gain| · (blur · USUAL_GAP + (1 − blur) · |gap in worth|) / (1 + |ψ_j − ψ_k| / NEAR).
// Times j's weight, Δρ leaves j's gradient and joins k's, and Δρ(1 − ρ) joins both hessians. A query's
// derivatives are then scaled by log₂(1 + M) / M, where M = 2 Σ Δρ.
// For PAIRWISE, Δ's numerator is 1 / size.
// Symbols: docs/notation.md#rankings.
import { exp, total } from "./lanes";

const NDCG = 0;
const MAP = 1;
const PAIRWISE = 3;

/** The mean gap in worth between two ranks, in a list of about 25. */
const USUAL_GAP: f32 = 0.15;
/** A pair whose scores are this far apart counts half, as it is less likely to swap. */
const NEAR: f32 = 0.3;

// What the kernel keeps for four rows, as byte offsets into their record.
const ODDS = 0;
const GAIN = 16;
const WEIGHT = 32;
const KEY = 48;
const RANK = 64;
const INDEX = 80;
const WORTH = 96;
const GRADIENT = 112;
const HESSIAN = 128;
const ROW_AT_RANK = 144;
const SCORE = 160;
const RECORD = 176;

function lane(records: usize, row: i32): usize {
  return records + (row >> 2) * RECORD + ((row & 3) << 2);
}

/** Fills the records. Lanes past the last row get the lowest key and an index of −1. */
function prepare(
  records: usize,
  size: i32,
  scores: usize,
  gains: usize,
  weights: usize,
  salt: i32,
): void {
  const origin = v128.load64_splat(scores);
  // A key is a score as an ordered integer, whose lowest bits break ties in a scrambled order.
  const tieBits = i32x4.splat((1 << (32 - clz(size))) - 1);
  let index = i32x4(0, 1, 2, 3);
  for (let row = 0, at = records; row < size; row += 4, at += RECORD) {
    const isRow = i32x4.lt_s(index, i32x4.splat(size));
    const low = f32x4.demote_f64x2_zero(f64x2.sub(v128.load(scores + 8 * row), origin));
    const high = f32x4.demote_f64x2_zero(f64x2.sub(v128.load(scores + 8 * row, 16), origin));
    const score = v128.and(f32x4.shuffle(low, high, 0, 1, 4, 5), isRow);
    const ordered = v128.xor(score, i32x4.shr_u(i32x4.shr_s(score, 31), 1));
    const ties = i32x4.add(i32x4.mul(index, i32x4.splat((salt >> 12) | 1)), i32x4.splat(salt));
    v128.store(
      at,
      v128.bitselect(v128.bitselect(ties, ordered, tieBits), i32x4.splat(i32.MIN_VALUE), isRow),
      KEY,
    );
    v128.store(at, score, SCORE);
    v128.store(at, exp(score), ODDS);
    v128.store(at, v128.and(v128.load(gains + 4 * row), isRow), GAIN);
    v128.store(at, weights ? v128.load(weights + 4 * row) : f32x4.splat(1), WEIGHT);
    v128.store(at, v128.or(index, v128.not(isRow)), INDEX);
    v128.store(at, i32x4.splat(0), WORTH);
    v128.store(at, i32x4.splat(0), GRADIENT);
    v128.store(at, i32x4.splat(0), HESSIAN);
    index = i32x4.add(index, i32x4.splat(4));
  }
}

/** A row's rank is the number of higher keys. For short lists counting beats sorting. */
function countRanks(records: usize, end: usize): void {
  for (let at = records; at < end; at += RECORD) {
    const keys = v128.load(at, KEY);
    let ranks = i32x4.splat(0);
    for (let other = records; other < end; other += RECORD) {
      const first = i32x4.add(
        i32x4.gt_s(v128.load32_splat(other, KEY), keys),
        i32x4.gt_s(v128.load32_splat(other, KEY + 4), keys),
      );
      const second = i32x4.add(
        i32x4.gt_s(v128.load32_splat(other, KEY + 8), keys),
        i32x4.gt_s(v128.load32_splat(other, KEY + 12), keys),
      );
      ranks = i32x4.sub(ranks, i32x4.add(first, second));
    }
    v128.store(at, ranks, RANK);
  }
}

/** What MAP or MRR would be, up to a constant, with the relevant row `mover` at each rank. */
function priceRanks(records: usize, size: i32, metric: i32, mover: usize): void {
  let above: f32 = 0;
  let forgone: f32 = 0;
  let best: f32 = 0;
  for (let rank = 0; rank < size; rank++) {
    const row = load<usize>(lane(records, rank), ROW_AT_RANK);
    const reciprocal = f32(1) / f32(rank + 1);
    store<f32>(
      row,
      metric == MAP ? (above + 1) * reciprocal - forgone : max(reciprocal, best),
      WORTH,
    );
    if (row == mover || load<f32>(row, GAIN) == 0) continue;
    above += 1;
    forgone += reciprocal;
    best = max(reciprocal, best);
  }
}

/**
 * Pairs one row with those in the records `from` to `end` that come after it by the field `order`,
 * and returns the unweighted pull. If `flat` is above 0, it is every pair's weight.
 */
function pull(
  row: usize,
  from: usize,
  end: usize,
  order: usize,
  truncation: i32,
  flat: f32,
  blur: f32,
): v128 {
  const odds = v128.load32_splat(row, ODDS);
  const gain = v128.load32_splat(row, GAIN);
  const worth = v128.load32_splat(row, WORTH);
  const score = v128.load32_splat(row, SCORE);
  const blurred = f32x4.splat(NEAR * USUAL_GAP * blur);
  const sharpness = f32x4.splat(NEAR - NEAR * blur);
  const place = v128.load32_splat(row + order);
  const lowestRank = i32x4.splat(load<i32>(row, RANK) < truncation ? i32.MAX_VALUE : truncation);
  let slopes = i32x4.splat(0);
  let curvatures = slopes;
  let pulls = slopes;
  for (let at = from; at < end; at += RECORD) {
    const isAfter = v128.and(
      i32x4.gt_s(v128.load(at + order), place),
      i32x4.gt_s(v128.load(at, INDEX), i32x4.splat(-1)),
    );
    const counts = v128.and(isAfter, i32x4.gt_s(lowestRank, v128.load(at, RANK)));
    let gap = f32x4.sub(gain, v128.load(at, GAIN));
    const isBetter = f32x4.gt(gap, i32x4.splat(0));
    const rankGap = f32x4.abs(f32x4.sub(worth, v128.load(at, WORTH)));
    if (flat > 0) gap = v128.and(f32x4.splat(flat * NEAR), isBetter);
    else gap = f32x4.mul(gap, f32x4.add(blurred, f32x4.mul(sharpness, rankGap)));
    const distance = f32x4.abs(f32x4.sub(score, v128.load(at, SCORE)));
    gap = f32x4.div(gap, f32x4.add(f32x4.splat(NEAR), distance));
    const otherOdds = v128.load(at, ODDS);
    const wrong = f32x4.div(v128.bitselect(otherOdds, odds, isBetter), f32x4.add(odds, otherOdds));
    const force = v128.and(f32x4.mul(gap, wrong), counts);
    const slope = f32x4.mul(
      force,
      v128.bitselect(
        v128.load32_splat(row, WEIGHT),
        v128.and(v128.load(at, WEIGHT), counts),
        isBetter,
      ),
    );
    const curvature = f32x4.mul(f32x4.abs(slope), f32x4.sub(f32x4.splat(1), wrong));
    v128.store(at, f32x4.add(v128.load(at, GRADIENT), slope), GRADIENT);
    v128.store(at, f32x4.add(v128.load(at, HESSIAN), curvature), HESSIAN);
    slopes = f32x4.add(slopes, slope);
    curvatures = f32x4.add(curvatures, curvature);
    pulls = f32x4.add(pulls, f32x4.abs(force));
  }
  store<f32>(row, load<f32>(row, GRADIENT) - total(slopes), GRADIENT);
  store<f32>(row, load<f32>(row, HESSIAN) + total(curvatures), HESSIAN);
  return pulls;
}

/**
 * Writes the derivatives of one query, whose gains fall, and zeros in up to three places after it.
 * @param blur the share of each gap in worth that is replaced by the usual gap
 * @param ranks 0 to have them counted here
 * @param weights 0 if there are none
 */
export function lambdaRank(
  metric: i32,
  truncation: i32,
  size: i32,
  salt: i32,
  blur: f32,
  records: usize,
  discounts: usize,
  ranks: usize,
  scores: usize,
  gains: usize,
  weights: usize,
  gradients: usize,
  hessians: usize,
): void {
  const end = lane(records, (size + 3) & ~3);
  prepare(records, size, scores, gains, weights, salt);
  if (metric != PAIRWISE) {
    if (!ranks) countRanks(records, end);
    for (let i = 0; i < size; i++) {
      const row = lane(records, i);
      if (ranks) store<i32>(row, load<i32>(ranks + 4 * i), RANK);
      const rank = load<i32>(row, RANK);
      store<f32>(row, load<f32>(discounts + 4 * rank), WORTH);
      if (metric != NDCG) store<usize>(lane(records, rank), row, ROW_AT_RANK);
    }
  }
  const lowest = load<f32>(gains + 4 * (size - 1));
  let pulls = i32x4.splat(0);
  if (metric == NDCG && size > truncation && load<f32>(gains + 4 * truncation) > lowest) {
    // Fewer rows lead than are relevant, so pairs are reached from the leaders.
    for (let i = 0; i < size; i++) {
      const row = lane(records, i);
      if (load<i32>(row, RANK) < truncation)
        pulls = f32x4.add(pulls, pull(row, records, end, RANK, truncation, 0, blur));
    }
  } else {
    for (let i = 0, lower = 0; load<f32>(gains + 4 * i) > lowest; i++) {
      const row = lane(records, i);
      while (load<f32>(gains + 4 * lower) >= load<f32>(row, GAIN)) lower++;
      if (metric != NDCG && metric != PAIRWISE) priceRanks(records, size, metric, row);
      const flat: f32 = metric == PAIRWISE ? 1 / f32(size) : 0;
      pulls = f32x4.add(
        pulls,
        pull(
          row,
          lane(records, lower & ~3),
          end,
          INDEX,
          flat > 0 ? i32.MAX_VALUE : truncation,
          flat,
          blur,
        ),
      );
    }
  }
  // As in LightGBM, a query with many pairs counts for more than one with few, but not in proportion.
  const mass = max<f32>(2 * total(pulls), 1e-3);
  const damping = f32x4.splat(Mathf.log2(1 + mass) / mass);
  for (let at = records, offset = 0; at < end; at += RECORD, offset += 16) {
    v128.store(gradients + offset, f32x4.mul(v128.load(at, GRADIENT), damping));
    v128.store(hessians + offset, f32x4.mul(v128.load(at, HESSIAN), damping));
  }
}
