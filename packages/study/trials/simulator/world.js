import { drawTraits } from "./kinds.js";
import { Dice } from "./random.js";
import { makeShocks } from "./shocks.js";

const round = (value, digits = 2) => Number(value.toFixed(digits));
const ALWAYS_SHOWN = 5;

/** A category's products. Unlogged quality raises demand, cost and the default ranking's score alike. */
function drawCatalogue(traits, dice, cat) {
  let seller = 0;
  let left = 0;
  return Array.from({ length: dice.whole(...traits.catalogue) }, (_, index) => {
    if (left-- === 0) [seller, left] = [seller + 1, dice.whole(1, traits.mostOwned) - 1];
    const rating = round(Math.min(5, Math.max(2.5, 4 + 0.5 * dice.normal())), 1);
    const size = round(dice.normal());
    const finish = round(0.5 * (rating - 4) + dice.normal());
    const merit = dice.normal();
    const onList = traits.listQuality * merit;
    const onClick = traits.clickQuality * (0.6 * merit + 0.8 * dice.normal());
    const logged = traits.finishEffect * finish;
    const hidden = logged + onClick;
    const isThin = traits.hasThinProducts && index >= ALWAYS_SHOWN;
    const logCost = 0.25 * (rating - 4) + 0.06 * size + 0.05 * hidden + 0.3 * onList;
    return {
      sku: `${cat}-${index}`,
      seller: `${cat}-s${seller}`,
      rating,
      size,
      finish,
      quality: onList + onClick,
      visible: traits.ratingEffect * (rating - 4) + traits.sizeEffect * size + onList,
      hidden,
      // The part of hidden utility that visitors form beliefs about. The rest takes them by surprise.
      inferred: logged + (traits.infersQuality ? onClick : 0),
      shownChance: isThin ? Math.exp(dice.between(Math.log(0.02), Math.log(0.8))) : 1,
      cost: 36 * Math.exp(logCost + 0.18 * dice.normal()),
    };
  });
}

/** A month's costs move with shipping, which is logged, and with a shock that raises demand too. */
function inMonth(product, traits, dice) {
  const ship = round(traits.shippingSpread * Math.max(-2.5, Math.min(dice.normal(), 2.5)));
  const shock = traits.demandShock * dice.normal();
  const cost = Math.max(2, product.cost + ship + 10 * shock + 0.5 * dice.normal());
  return { ...product, ship, visible: product.visible + shock, cost };
}

/** Some sellers keep a rule of thumb for their prices, whatever the ranking. */
function withRulesOfThumb(catalogue, { costPlusShare }, dice) {
  const factors = new Map(
    catalogue.map(({ seller }) => [
      seller,
      dice.uniform() < costPlusShare ? dice.between(1.3, 2.1) : 0,
    ]),
  );
  return catalogue.map((product) => ({ ...product, costPlus: factors.get(product.seller) }));
}

/** A ranking sorts by Σ weight · column + slope · log price, plus Gumbel noise of scale `noise`. */
function drawRankings(traits, dice) {
  const draw = (low, high) => round(dice.between(low, high));
  const finish = traits.finishEffect > 0;
  return {
    baseline: {
      weights: {
        rating: draw(0.1, 1.3),
        size: draw(-0.3, 0.4),
        finish: finish ? draw(0.2, 0.6) : 0,
        quality: draw(0.5, 1.6),
      },
      slope: traits.rankingSlope,
      noise: 1,
    },
    "quality-first": {
      weights: {
        rating: draw(1, 2),
        size: draw(0.1, 0.5),
        ...(finish && { finish: draw(0.2, 0.8) }),
      },
      slope: -draw(0.1, 0.6),
      noise: draw(0.5, 1.2),
    },
    "cheap-first": {
      weights: { rating: draw(0.2, 1.2) },
      slope: -draw(3.5, 4.8),
      noise: draw(1, 1.2),
    },
    loose: { weights: { size: draw(-0.6, 0.6) }, slope: -draw(0.5, 3), noise: draw(1.5, 3) },
  };
}

/** Everything about a marketplace but its prices. A market is one category in one month. */
export function drawWorld(kind, seed, changes = {}, attempt = 0) {
  const dice = new Dice("world", kind, seed, attempt);
  const traits = drawTraits(kind, dice, changes);
  const markets = Array.from({ length: traits.categories }, (_, index) => {
    const cat = `c${index + 1}`;
    const catalogue = withRulesOfThumb(drawCatalogue(traits, dice, cat), traits, dice);
    const traffic = dice.between(0.6, 1.4);
    return Array.from({ length: traits.months }, (_, month) => ({
      cat,
      day: `2024-0${month + 1}-15`,
      traffic,
      products: catalogue.map((product) => inMonth(product, traits, dice)),
    }));
  }).flat();
  const traffic = markets.reduce((sum, market) => sum + market.traffic, 0);
  for (const market of markets)
    market.searches = Math.round((traits.searches * market.traffic) / traffic);
  // The outside option is set against a list of ten usual products, so that sales are neither rare nor sure.
  const outside = traits.priceCoefficient * 58 + Math.log(10) - 0.6 + traits.outsideLead;
  const shocks = makeShocks(traits.shocks, traits.lambda);
  return {
    name: `${kind}/${seed}`,
    traits,
    markets,
    outside,
    shocks,
    rankings: drawRankings(traits, dice),
  };
}
