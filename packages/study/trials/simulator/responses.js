// Sellers need slopes, which literal searches are too noisy to give. Under Weitzman's rules a visitor buys
// the highest effective value, min(reservation utility, utility), if it beats her outside option. So given
// all other products' shocks, one product's chance of each slot, and of a sale there, are known exactly.
// The tests hold this to literal searches.
import { Visitor } from "./visitor.js";

/** A visitor's list, with the best of the other products for each slot that a mover could take. */
class Field {
  constructor(visitor, size) {
    this.visitor = visitor;
    const bySlot = () => new Float64Array(size + 1);
    [this.slotValues, this.reserved, this.utility] = [bySlot(), bySlot(), bySlot()];
    [this.bar, this.keyBelow] = [bySlot(), bySlot()];
    this.leader = new Int32Array(size + 1);
  }

  meet(shelf) {
    const { visitor } = this;
    visitor.rank(shelf.score);
    for (let slot = 0; slot <= visitor.length; slot++) {
      this.slotValues[slot] = visitor.slotValue(shelf.beliefs, slot);
      if (slot === visitor.length) break;
      const j = visitor.order[slot];
      const seen = visitor.seen(shelf, j);
      this.reserved[slot] = seen + shelf.expected[j];
      this.utility[slot] = seen + shelf.hidden[j] + visitor.clickShock[j];
    }
  }

  /**
   * For each slot of the mover, sets the best effective value of the rest (`bar`), the product that has
   * it or −1 (`leader`), and the noisy score of the product just below. Returns the number of slots.
   */
  without(mover) {
    const { visitor, slotValues, reserved, utility, bar, leader, keyBelow } = this;
    const { order, keys, length } = visitor;
    let drawn = 0;
    while (drawn < length && order[drawn] !== mover) drawn++;
    const others = drawn < length ? length - 1 : length;
    let best = (bar[0] = visitor.outside);
    let holder = (leader[0] = -1);
    for (let place = 0; place < others; place++) {
      const at = place < drawn ? place : place + 1;
      const value = Math.min(reserved[at] + slotValues[place], utility[at]);
      if (value > best) {
        best = value;
        holder = order[at];
      }
      bar[place + 1] = best;
      leader[place + 1] = holder;
      keyBelow[place] = keys[at];
    }
    keyBelow[others] = best = -Infinity;
    for (let place = others - 1; place >= 0; place--) {
      const at = place < drawn ? place : place + 1;
      const value = Math.min(reserved[at] + slotValues[place + 1], utility[at]);
      if (value > best) {
        best = value;
        holder = order[at];
      }
      if (best <= bar[place]) continue;
      bar[place] = best;
      leader[place] = holder;
    }
    return others + 1;
  }
}

/** Adds one visitor to product j's sums. `siblingMargins` is by leader + 1. */
function addMover(field, chances, moved, j, siblingMargins, sums) {
  const { visitor, slotValues, bar, leader, keyBelow } = field;
  const price = moved.prices[j];
  const mean = moved.visible[j] + moved.hidden[j] + visitor.priceSlope * price;
  const gap = moved.expected[j] - moved.hidden[j];
  const gapSlope = moved.beliefs.byLogPrice / price;
  const scoreSlope = moved.scoreSlope / price;
  let notAbove = 1;
  let densityAbove = 0;
  for (let slot = 0, slots = field.without(j); slot < slots; slot++) {
    // The mover's noisy score is Gumbel around its score.
    const rate = Math.exp(Math.min(moved.score[j] - keyBelow[slot], 6));
    const lower = Math.exp(-rate);
    const weight = notAbove - lower;
    const weightSlope = (rate * lower - densityAbove) * scoreSlope;
    notAbove = lower;
    densityAbove = rate * lower;
    let chance = 0;
    let chanceSlope = 0;
    if (slot < visitor.depth) {
      chances.read(bar[slot] - mean, gap + slotValues[slot]);
      chance = chances.chance;
      chanceSlope = chances.byGap * gapSlope - chances.byBar * visitor.priceSlope;
    }
    const margin = siblingMargins[leader[slot] + 1];
    sums.quantity += weight * chance;
    sums.slope += weight * chanceSlope + weightSlope * chance;
    sums.siblingProfit += margin * weight * (1 - chance);
    sums.siblingSlope += margin * (weightSlope * (1 - chance) - weight * chanceSlope);
  }
}

/**
 * For each product, as it alone takes its price in `moved`: its sales and its seller's profit on other
 * products, each with its slope in that price. They are sums over `draws` lists that show the product.
 */
export function respond(world, market, { shelf, moved = shelf }, { chances, dice, draws }) {
  const { products } = market;
  const kept = 1 - world.traits.commission;
  const field = new Field(new Visitor(world, market, dice), products.length);
  const siblingMargins = products.map(({ seller }) =>
    Float64Array.of(
      0,
      ...products.map((other, k) =>
        other.seller === seller ? kept * shelf.prices[k] - other.cost : 0,
      ),
    ),
  );
  const sums = products.map(() => ({ quantity: 0, slope: 0, siblingProfit: 0, siblingSlope: 0 }));
  for (let draw = 0; draw < draws; draw++) {
    field.visitor.next();
    field.meet(shelf);
    for (let j = 0; j < products.length; j++) {
      if (!products[j].costPlus) addMover(field, chances, moved, j, siblingMargins[j], sums[j]);
    }
  }
  return sums;
}
