import { interpolate, STANDARD_GUMBEL, STANDARD_NORMAL } from "./shocks.js";

/** Search costs are tabulated over their index, softplus⁻¹(cost). */
export const COST_INDICES = Float64Array.from({ length: 201 }, (_, i) => -5 + i / 20);
export const softplus = (index) => Math.log1p(Math.exp(index));
export const LOG_SLOT = Float64Array.from({ length: 32 }, (_, slot) => Math.log(slot + 1));

/** A market under a ranking, at some prices, as visitors with some beliefs meet it. Arrays are by product. */
export function makeShelf({ products }, { weights, slope, noise }, prices, beliefs) {
  const column = (value) => Float64Array.from(products, value);
  const merit = (product) =>
    Object.entries(weights).reduce((sum, [name, weight]) => sum + weight * product[name], 0);
  return {
    prices,
    beliefs,
    scoreSlope: slope / noise,
    score: column((product, j) => (merit(product) + slope * Math.log(prices[j])) / noise),
    visible: column(({ visible }) => visible),
    hidden: column(({ hidden }) => hidden),
    expected: beliefs && column((product, j) => beliefs.expected(product, prices[j])),
  };
}

/** One visitor after another, in one market. `next` draws her; the rest uses no random numbers. */
export class Visitor {
  isMember = false;
  priceSlope = 0.5;
  costIndex = 0.5;
  outside = 0.5;
  /** How many slots she scrolls through. */
  depth = 0;
  /** How many products her list has. */
  length = 0;

  constructor({ traits, shocks, outside }, { products }, dice) {
    this.traits = traits;
    this.shocks = shocks;
    this.meanOutside = outside;
    this.dice = dice;
    const byProduct = () => new Float64Array(products.length);
    this.shownChance = Float64Array.from(products, ({ shownChance }) => shownChance);
    [this.listShock, this.clickShock, this.rankNoise] = [byProduct(), byProduct(), byProduct()];
    /** By slot: the noisy score that earned it, and the reservation utility of its product. */
    [this.keys, this.reservation] = [byProduct(), byProduct()];
    this.shown = new Int32Array(products.length);
    this.order = new Int32Array(products.length);
    this.clicked = new Uint8Array(products.length);
    this.bought = -1;
  }

  next() {
    const { traits, shocks, dice, shownChance } = this;
    const { priceSpread, memberShare, stopChance } = traits;
    this.isMember = dice.uniform() < memberShare;
    const taste = priceSpread * (dice.from(STANDARD_NORMAL) - priceSpread / 2);
    const shift = traits.memberEffect * (Number(this.isMember) - memberShare);
    this.priceSlope = traits.priceCoefficient * Math.exp(taste + shift);
    this.costIndex = traits.searchCost + traits.costSpread * dice.from(STANDARD_NORMAL);
    this.outside = this.meanOutside + dice.from(shocks.outside.quantiles);
    this.length = 0;
    this.depth = 2;
    while (this.depth < shownChance.length && !(stopChance > 0 && dice.uniform() < stopChance))
      this.depth++;
    for (let j = 0; j < shownChance.length; j++) {
      if (shownChance[j] < 1 && dice.uniform() > shownChance[j]) continue;
      this.shown[this.length++] = j;
      this.listShock[j] = dice.from(shocks.list.quantiles);
      this.clickShock[j] = dice.from(shocks.click.quantiles);
      this.rankNoise[j] = dice.from(STANDARD_GUMBEL);
    }
  }

  /** Sorts her products into `order`, by score plus noise. */
  rank(score) {
    const { shown, order, keys, rankNoise } = this;
    for (let count = 0; count < this.length; count++) {
      const j = shown[count];
      const key = score[j] + rankNoise[j];
      let slot = count;
      for (; slot > 0 && keys[slot - 1] < key; slot--) {
        keys[slot] = keys[slot - 1];
        order[slot] = order[slot - 1];
      }
      keys[slot] = key;
      order[slot] = j;
    }
  }

  costIndexAt(slot) {
    return this.costIndex + this.traits.slotCost * LOG_SLOT[slot];
  }

  /** What a slot adds to a reservation utility: the option value of its click, and what it signals. */
  slotValue(beliefs, slot) {
    if (slot >= this.depth) return -Infinity;
    const index = this.costIndexAt(slot);
    return interpolate(beliefs.optionValues, (index + 5) * 20) + beliefs.byRank * LOG_SLOT[slot];
  }

  /** What she sees of a product's utility on the list. */
  seen({ visible, prices }, j) {
    return visible[j] + this.priceSlope * prices[j] + this.listShock[j];
  }

  /**
   * Weitzman's rules, on the list in `order`: click the highest reservation utility left, until the best
   * utility in hand beats it, and take the best. Sets `clicked` by slot, and the product `bought` or −1.
   * @returns her utility, less her costs of search and her outside option, in money
   */
  search(shelf) {
    const { order, reservation, clicked, length } = this;
    for (let slot = 0; slot < length; slot++) {
      const j = order[slot];
      reservation[slot] =
        this.seen(shelf, j) + shelf.expected[j] + this.slotValue(shelf.beliefs, slot);
      clicked[slot] = 0;
    }
    let best = this.outside;
    let spent = 0;
    this.bought = -1;
    for (;;) {
      let next = -1;
      let highest = best;
      for (let slot = 0; slot < length; slot++) {
        if (clicked[slot] || reservation[slot] <= highest) continue;
        highest = reservation[slot];
        next = slot;
      }
      if (next < 0) return (best - spent - this.outside) / -this.priceSlope;
      clicked[next] = 1;
      spent += softplus(this.costIndexAt(next));
      const j = order[next];
      const utility = this.seen(shelf, j) + shelf.hidden[j] + this.clickShock[j];
      if (utility <= best) continue;
      best = utility;
      this.bought = j;
    }
  }
}
