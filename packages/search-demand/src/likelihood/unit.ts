// A consumer's log-likelihood is log E[Π_s P(what she did in s)] − log E[Π_s P(s was sampled)], over
// her searches s. Each mean is over her tastes and her kind. The second term is 0 in a complete log.
// Symbols: docs/notation.md#sequential-search.
import type { Actions } from "../design/actions";
import { Slopes, type Pattern } from "../shocks/shocks";
import type { Consumer } from "./consumer";
import { firstPoint, type TasteRule } from "./draws";
import { Mixture } from "./mixture";
import { addChance, type Patterns } from "./patterns";

/** What had to happen in a search for it to be in the log. */
export const ANYTHING = 0;
export const CLICK = 1;
export const PURCHASE = 2;
export const CLICK_ONLY = 3;

/** The likelihood of one consumer's searches, given that they were sampled. */
export class UnitLikelihood {
  value = NaN;
  readonly score: Float64Array;
  /** The chance of the events that her searches are conditioned on. */
  readonly sampled: Mixture;
  private readonly observed: Mixture;
  private readonly spare: Slopes;
  private readonly pattern: Pattern;

  constructor(
    private readonly consumer: Consumer,
    private readonly actions: Actions,
    private readonly conditions: Uint8Array,
    private readonly patterns: Patterns,
  ) {
    this.observed = new Mixture(consumer);
    this.sampled = new Mixture(consumer);
    this.score = this.observed.score;
    this.spare = new Slopes(consumer.capacity);
    this.pattern = { clicks: new Int32Array(consumer.capacity), clickCount: 0, bought: -1 };
  }

  /** Searches `first` to `end − 1` belong to the consumer numbered `unit`. */
  evaluate(unit: number, first: number, end: number, rule: TasteRule): void {
    const { consumer, observed, sampled, score } = this;
    const isConditioned = this.conditions[first] !== ANYTHING;
    consumer.meet(first, end);
    observed.reset(end);
    if (isConditioned) sampled.reset(end);
    for (let kind = 0; kind < consumer.kinds.length; kind++) {
      consumer.kind = kind;
      this.addTastes(unit, first, end, rule);
    }
    observed.finish();
    this.value = observed.value;
    if (!isConditioned) return;
    sampled.finish();
    this.value -= sampled.value;
    for (let cell = 0; cell < score.length; cell++) score[cell] -= sampled.score[cell];
  }

  /** Adds the slopes of the last value in each row's two product effects. */
  addRowScores(scores: Float64Array[]): void {
    const isConditioned = this.conditions[this.consumer.first] !== ANYTHING;
    for (let part = 0; part < scores.length; part++) {
      this.observed.addRowSlopes(scores[part], part, 1);
      if (isConditioned) this.sampled.addRowSlopes(scores[part], part, -1);
    }
  }

  private addTastes(unit: number, first: number, end: number, rule: TasteRule): void {
    const { consumer, observed, sampled } = this;
    const { shocks } = consumer;
    const { logShare } = consumer.kinds[consumer.kind];
    const dimensions = consumer.layout.random.length;
    const isConditioned = this.conditions[first] !== ANYTHING;
    const { rayEnds } = rule;
    // In a normal tail, the next point adds a twentieth as much or less.
    const negligible = 20 * Math.exp(-shocks.depth);
    for (let draw = firstPoint(rule, unit), last = draw + rule.count; draw < last; draw++) {
      const offset = draw * dimensions;
      consumer.draw(rule.points, offset);
      for (let search = first; search < end; search++) {
        const offer = consumer.view(search);
        shocks.load(offer);
        this.patterns.chance(
          offer,
          this.patternOf(search),
          observed.slopes,
          search,
          rule.count > 1 ? draw : -1,
        );
        observed.addSearch();
        if (!isConditioned) continue;
        this.condition(this.conditions[search], sampled.slopes);
        sampled.addSearch();
      }
      const logWeight = rule.logWeights[draw] + logShare;
      observed.addDraw(logWeight, rule.points, offset);
      if (isConditioned) sampled.addDraw(logWeight, rule.points, offset);
      if (!rayEnds || draw === 0 || rayEnds[draw - 1] !== rayEnds[draw]) continue;
      if (observed.hasFaded(negligible) && (!isConditioned || sampled.hasFaded(negligible)))
        draw = rayEnds[draw] - 1;
    }
  }

  private patternOf(search: number): Pattern {
    const { pattern } = this;
    const { clickStart, clicks, bought } = this.actions;
    const { origin } = this.consumer;
    pattern.clickCount = clickStart[search + 1] - clickStart[search];
    for (let k = 0; k < pattern.clickCount; k++) {
      pattern.clicks[k] = clicks[clickStart[search] + k] - origin;
    }
    pattern.bought = bought[search] < 0 ? -1 : bought[search] - origin;
    return pattern;
  }

  private condition(event: number, slopes: Slopes): void {
    const { events, offer } = this.consumer;
    if (event === PURCHASE) return events.anyPurchase(slopes);
    events.anyClick(slopes);
    if (event === CLICK) return;
    events.anyPurchase(this.spare);
    addChance(offer, slopes, this.spare, -1);
  }
}
