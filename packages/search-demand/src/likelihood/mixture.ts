// A consumer's log-likelihood is log Σ_d W_d Π_s P_s(d), over draws d of her tastes with weights W, and
// her searches s. Its derivative is the mean of Σ_s ∂ log P_s(d), weighted by each draw's term.
// Symbols: docs/notation.md#sequential-search.
import {
  KIND_CELLS,
  KIND_COST,
  KIND_DISCOVERY,
  KIND_ODDS,
  KIND_OUTSIDE,
  OUTSIDE,
  PRICE,
  SHIFTERS,
} from "../design/layout";
import { Slopes } from "../shocks/shocks";
import type { Consumer } from "./consumer";

function dotAt(values: Float64Array, column: Float64Array, origin: number, count: number): number {
  let total = 0;
  for (let row = 0; row < count; row++) total += values[row] * column[origin + row];
  return total;
}

/**
 * The log of a probability averaged over a consumer's tastes, and its derivatives in the structure.
 * For each draw: fill `slopes` and call `addSearch` for each of her searches, then call `addDraw`.
 */
export class Mixture {
  readonly slopes: Slopes;
  /** Set by `finish`. */
  value = NaN;
  readonly score: Float64Array;
  /** By row, summed over draws: derivatives in expected utility, its surprise and the cost index. */
  private readonly byRow: Float64Array[];
  private readonly drawnByRow: Float64Array[];
  private reference = NaN;
  private total = NaN;
  // The draw in hand, summed over searches.
  private logProbability = NaN;
  private outside = NaN;
  private lambda = NaN;
  private discovery = 0;
  private discoverySlope = 0;
  private end = 0;
  // How the last draw compares with the one before it, and with all so far.
  private lastLogMass = NaN;
  private lastShare = NaN;
  private isFalling = false;
  private readonly movesRows: boolean;

  constructor(private readonly consumer: Consumer) {
    const rows = (): Float64Array => new Float64Array(consumer.capacity);
    this.slopes = new Slopes(consumer.capacity);
    this.score = new Float64Array(consumer.layout.size);
    this.byRow = [rows(), rows(), rows()];
    this.drawnByRow = [this.slopes.index, rows(), rows()];
    const { random, utility, cost } = consumer.layout;
    this.movesRows = random.some((cell) => cell >= utility && cell !== cost);
  }

  /** @param end one past the consumer's last search */
  reset(end: number): void {
    this.end = end;
    this.reference = -Infinity;
    this.total = this.logProbability = this.outside = this.lambda = 0;
    this.score.fill(0);
    for (const part of this.byRow) part.fill(0, 0, this.consumer.rowCount);
  }

  addSearch(): void {
    const { from, to, outside } = this.consumer.offer;
    const { index } = this.slopes;
    // Only differences of utility matter. Enforcing that keeps quadrature error from being multiplied
    // by a feature's mean, which may be far larger than its spread.
    let total = this.slopes.discovery;
    for (let row = from; row < to; row++) total += index[row];
    if (outside > -Infinity) this.outside -= total;
    else index[from] -= total;
    this.logProbability += this.slopes.value;
    this.lambda += this.slopes.lambda;
    this.discovery += this.slopes.discovery;
    this.discoverySlope += this.slopes.discoverySlope;
  }

  addDraw(logWeight: number, points: Float64Array, offset: number): void {
    const logMass = this.logProbability + logWeight;
    if (logMass > this.reference + 100) this.rescale(logMass);
    const weight = logMass === -Infinity ? 0 : Math.exp(logMass - this.reference);
    this.total += weight;
    this.isFalling = logMass < this.lastLogMass;
    this.lastLogMass = logMass;
    this.lastShare = weight / this.total;
    if (weight > 1e-14 * this.total) this.addSlopes(weight, points, offset);
    this.logProbability = this.outside = this.lambda = this.discovery = this.discoverySlope = 0;
  }

  /** Whether the last draw added less than the one before, and less than this share of all. */
  hasFaded(share: number): boolean {
    return this.isFalling && this.lastShare < share;
  }

  finish(): void {
    const { score } = this;
    const { layout, listing, origin, rowCount } = this.consumer;
    for (let cell = layout.seen; cell < layout.utility; cell++) {
      const part = this.byRow[cell < layout.revealed ? 0 : 1];
      score[cell] += dotAt(part, listing.proxies[cell - layout.seen], origin, rowCount);
    }
    if (listing.effects.length > 0) {
      score[layout.lambda] += dotAt(this.byRow[0], listing.effects[0], origin, rowCount);
    }
    for (let cell = layout.utility; cell < layout.factor; cell++) {
      score[cell] += this.termSlope(this.byRow, cell);
    }
    for (let cell = 0; cell < score.length; cell++) score[cell] /= this.total;
    this.value = this.reference + Math.log(this.total);
  }

  /**
   * After `finish`: adds `weight` times the slope in each row's product effect, by place.
   * @param part 0 for the effect that is seen, which is over λ, and 1 for the one that is revealed
   */
  addRowSlopes(slopes: Float64Array, part: number, weight: number): void {
    const { origin, rowCount, structure, layout } = this.consumer;
    const own = this.byRow[part];
    const factor = (weight * (part === 0 ? structure[layout.lambda] : 1)) / this.total;
    for (let row = 0; row < rowCount; row++) {
      slopes[origin + row] += factor * own[row];
    }
  }

  private rescale(reference: number): void {
    const shrink = Math.exp(this.reference - reference);
    this.reference = reference;
    if (this.total === 0) return;
    this.total *= shrink;
    for (const part of [this.score, ...this.byRow]) part.forEach((x, i) => (part[i] = x * shrink));
  }

  private termSlope(parts: Float64Array[], cell: number): number {
    const { listing, layout, origin, rowCount } = this.consumer;
    if (cell >= layout.cost) {
      return dotAt(parts[2], listing.cost[cell - layout.cost], origin, rowCount);
    }
    const seen = dotAt(parts[0], listing.utility[cell - layout.utility], origin, rowCount);
    if (cell < layout.hidden) return seen;
    return seen + dotAt(parts[1], listing.surprise[cell - layout.hidden], origin, rowCount);
  }

  private addKindSlopes(weight: number, costConstant: number): void {
    const { score } = this;
    const { kinds, kind: own, layout } = this.consumer;
    for (let kind = 1, at = layout.kinds; kind < kinds.length; kind++, at += KIND_CELLS) {
      score[at + KIND_ODDS] += weight * (+(kind === own) - kinds[kind].share);
      if (kind !== own) continue;
      score[at + KIND_OUTSIDE] += weight * this.outside;
      score[at + KIND_COST] += weight * costConstant;
      score[at + KIND_DISCOVERY] += weight * this.discovery;
    }
  }

  private addSlopes(weight: number, points: Float64Array, offset: number): void {
    const { consumer, score, movesRows } = this;
    const { listing, layout, structure, tastes, origin, first } = consumer;
    const { costSlope, spreadSlope, lambdaSlope } = consumer;
    const { index, gap } = this.slopes;
    const { price, feeSurprise, start, priceShifters } = listing;
    const expected = this.byRow[0];
    const surprise = this.byRow[1];
    const cost = this.byRow[2];
    let { lambda } = this;
    let costConstant = 0;
    let logPrice = 0;
    let variance = 0;
    for (let search = first; search < this.end; search++) {
      let slope = 0;
      let spread = 0;
      for (let row = start[search] - origin, to = start[search + 1] - origin; row < to; row++) {
        const optionValue = index[row] + gap[row];
        const costIndex = optionValue * costSlope[row];
        expected[row] += weight * index[row];
        surprise[row] -= weight * gap[row];
        cost[row] += weight * costIndex;
        costConstant += costIndex;
        slope += index[row] * price[origin + row] - gap[row] * feeSurprise[origin + row];
        spread += optionValue * spreadSlope[row];
        lambda += optionValue * lambdaSlope[row];
        if (!movesRows) continue;
        this.drawnByRow[1][row] = -gap[row];
        this.drawnByRow[2][row] = costIndex;
      }
      const scale = consumer.priceScale[search - first];
      const perSpread =
        consumer.spread[search - first] > 1e-9 ? spread / consumer.spread[search - first] : 0;
      variance += perSpread;
      slope += perSpread * structure[PRICE] * scale * consumer.feeVariance;
      score[PRICE] += weight * slope * scale;
      const logSlope = slope * scale * structure[PRICE];
      logPrice += logSlope;
      for (let k = 0; k < priceShifters.length; k++) {
        score[SHIFTERS + k] += weight * logSlope * priceShifters[k][search];
      }
    }
    score[OUTSIDE] += weight * this.outside;
    score[layout.lambda] += weight * lambda;
    if (consumer.offer.discovery) {
      score[layout.discovery] += weight * this.discovery;
      score[layout.discovery + 1] += weight * this.discoverySlope;
    }
    this.addKindSlopes(weight, costConstant);
    const { varianceSlopes } = tastes;
    for (let k = 0; k < varianceSlopes.length; k++) {
      score[layout.hidden + k] += weight * variance * varianceSlopes[k];
    }

    const { random } = layout;
    for (let r = 0; r < random.length; r++) {
      const cell = random[r];
      let slope: number;
      if (cell === OUTSIDE) slope = this.outside;
      else if (cell === PRICE) slope = logPrice;
      else if (cell === layout.cost) slope = costConstant;
      else slope = this.termSlope(this.drawnByRow, cell);
      if (cell >= layout.hidden && cell < layout.cost) {
        slope += variance * varianceSlopes[cell - layout.hidden];
      }
      for (let c = 0, at = layout.factor + r * random.length; c <= r; c++, at++) {
        score[at] += weight * slope * (points[offset + c] - (cell === PRICE ? structure[at] : 0));
      }
    }
  }
}
