// With A(score) the integral of reach from 0 to that score, and exit = 1 − c, a product adds
//   G(λ) = max(0, exit · A(λr / exit) − rent)   to the list.
// Symbols: docs/notation.md#multiple-purchases.
import { dropWeakest, exitOf, listValue, scoreOf, type Offers } from "../offers";

const MAX_STEPS = 160;
/** A step is recorded when reach has fallen to this share of the last one's. */
const RESOLUTION = 0.9;
const NEGLIGIBLE_REACH = 1e-7;

/**
 * The share of consumers who would view a product, as a step function of its score. Slipping a
 * product into the list gains its chance of ending a visit times the area under this curve, up to
 * its score, less the rent of a slot.
 */
export class Exposure {
  /** Descending, and ending in 0. */
  readonly scores = new Float64Array(MAX_STEPS);
  /** The reach of a score just above each of `scores`. */
  readonly reaches = new Float64Array(MAX_STEPS);
  /** The integral of reach from 0 to each of `scores`. */
  readonly areas = new Float64Array(MAX_STEPS);
  /** One value: what a full list loses by giving up a slot. */
  readonly rent = new Float64Array(1);

  /** @param best the best list of `available` products */
  measure(offers: Offers, best: number[], available: number): void {
    const { scores, reaches, areas } = this;
    const list = best.length < available ? dropWeakest(offers, best) : best;
    this.rent[0] = Math.max(0, listValue(offers, best) - listValue(offers, list));
    let steps = 0;
    let reach = 1;
    reaches[0] = 1;
    for (let slot = 0; slot < list.length && reach > NEGLIGIBLE_REACH; slot++) {
      reach *= 1 - exitOf(offers, list[slot]);
      if (reach > RESOLUTION * reaches[steps] && slot < list.length - 1) continue;
      scores[steps] = scoreOf(offers, list[slot]);
      reaches[++steps] = reach;
    }
    scores.fill(0, steps);
    areas.fill(0, steps);
    reaches.fill(0, steps + 1);
    for (let step = steps - 1; step >= 0; step--) {
      areas[step] = areas[step + 1] + reaches[step + 1] * (scores[step] - scores[step + 1]);
    }
  }

  /** The step that holds `score`, searching down from the step `from`. */
  stepOf(score: number, from: number): number {
    let step = from;
    while (this.scores[step] > score) step++;
    return step;
  }

  areaBelow(score: number, step: number): number {
    return this.areas[step] + this.reaches[step] * (score - this.scores[step]);
  }

  /** How far above `score` the area under reach + friction comes to `area`. */
  rise(score: number, area: number, friction: number): number {
    let risen = 0;
    let rest = area;
    for (let step = this.stepOf(score, 0); ; step--) {
      const slope = this.reaches[step] + friction;
      const room = step > 0 ? this.scores[step - 1] - score - risen : Infinity;
      if (rest <= slope * room) return risen + rest / slope;
      rest -= slope * room;
      risen += room;
    }
  }
}
