/**
 * What each kind of marketplace changes in the usual one. `breaks` names the assumption of the study
 * that it violates. All but "plain" have quality that the log does not show.
 */
export const KINDS = {
  plain: () => ({ listQuality: 0, clickQuality: 0, mostOwned: 1 }),
  "hidden-quality": (dice) => ({ listQuality: dice.between(0.4, 0.7), mostOwned: 1 }),
  large: (dice) => ({ searches: dice.whole(18_000, 24_000), categories: 3, catalogue: [14, 18] }),
  small: (dice) => ({ searches: dice.whole(800, 3000) }),
  "thin-products": () => ({ categories: 3, catalogue: [22, 25], hasThinProducts: true }),
  owners: (dice) => ({ mostOwned: dice.whole(4, 6) }),
  "little-random-order": (dice) => ({ randomShare: dice.between(0.01, 0.06) }),
  "clicks-only": () => ({ keepsClickless: false }),
  "shocks-instrumented": (dice) => ({ demandShock: dice.between(0.15, 0.35), hasInstrument: true }),
  // An instrument learns from each product's months, and not from its searches.
  "shocks-instrumented-long": (dice) => ({
    demandShock: dice.between(0.15, 0.35),
    hasInstrument: true,
    categories: 4,
    months: 9,
  }),
  "shocks-uninstrumented": (dice) => ({
    demandShock: dice.between(0.15, 0.35),
    breaks: "demand moves with price, and there is no instrument",
  }),
  "inferred-quality": (dice) => ({
    clickQuality: dice.between(0.25, 0.4),
    finishEffect: 0,
    infersQuality: true,
    breaks: "visitors infer unlogged quality from price and slot",
  }),
  "normal-shocks": () => ({ shocks: "normal", breaks: "shocks are normal" }),
  "stop-scrolling": (dice) => ({
    stopChance: dice.between(0.08, 0.2),
    breaks: "visitors stop scrolling",
  }),
  "off-equilibrium": (dice) => ({
    costPlusShare: dice.between(0.4, 0.7),
    breaks: "many sellers price at cost plus a fixed margin",
  }),
};

/** A marketplace's traits: the usual ones, drawn at random, with its kind's changes and then the caller's. */
export function drawTraits(kind, dice, changes) {
  const sometimes = (chance, value, otherwise = 0) => (dice.uniform() < chance ? value : otherwise);
  const usual = {
    categories: dice.whole(3, 4),
    months: dice.whole(3, 4),
    catalogue: [8, 14],
    searches: dice.whole(8000, 14_000),
    randomShare: dice.between(0.2, 0.5),
    keepsClickless: true,
    hasThinProducts: false,
    mostOwned: sometimes(0.25, 3, 1),
    commission: 0.1,
    shocks: "gumbel",
    lambda: dice.between(0.35, 0.7),
    priceCoefficient: -dice.between(0.035, 0.06),
    priceSpread: sometimes(0.6, dice.between(0.1, 0.3)),
    memberShare: dice.between(0.2, 0.5),
    memberEffect: dice.between(-0.4, 0.2),
    ratingEffect: dice.between(0.3, 0.7),
    sizeEffect: dice.between(-0.1, 0.35),
    // `finish` is logged, and a visitor sees it only after a click.
    finishEffect: sometimes(0.6, dice.between(0.15, 0.35)),
    listQuality: dice.between(0.15, 0.5),
    clickQuality: sometimes(0.5, dice.between(0.1, 0.3)),
    infersQuality: false,
    demandShock: 0,
    hasInstrument: false,
    searchCost: dice.between(-2.2, -1.2),
    slotCost: dice.between(0.35, 0.8),
    costSpread: sometimes(0.6, dice.between(0.15, 0.5)),
    outsideLead: dice.between(-1.2, 0.6),
    stopChance: 0,
    shippingSpread: dice.between(3, 5),
    costPlusShare: 0,
    rankingSlope: -dice.between(0.8, 3.5),
    breaks: null,
  };
  return { ...usual, ...KINDS[kind](dice), ...changes };
}

/**
 * Said before any study is run. Without its clickless searches, a log does not show the scale of demand,
 * and an instrument needs many months.
 */
export function expectations(traits) {
  const { breaks, searches, randomShare, keepsClickless, hasInstrument, months } = traits;
  const isLarge = searches >= 8000 && searches * randomShare >= 1500;
  return {
    meetsAssumptions: breaks === null,
    hasEnoughData: keepsClickless && isLarge && (!hasInstrument || months >= 9),
  };
}
