import { indicesWhere, mean, numberColumn, TwosidedError, type Table } from "@twosided/core-math";
import { crossProducts, dot, gather, longestGroup } from "@twosided/core-math/internal";
import { z } from "zod";
import { beliefsSchema, regressProducts, type Beliefs } from "./beliefs";
import { firstStageSchema } from "./first-stage";
import {
  beliefRegressors,
  expectedFeeRates,
  feeRates,
  pricesOf,
  shifterColumns,
  withConstant,
} from "./listing";
import { medianRegression } from "./median-regression";
import type { Specification, Term } from "./options";
import { productsSchema } from "./products";
import { flagBySearch, type Searches } from "./searches";
import { encode, encoderSchema, learnEncoder, type Encoder } from "./terms";

const encoders = z.array(encoderSchema);

export const designSchema = z.object({
  search: z.string(),
  price: z.string().nullable(),
  slot: z.string().nullable(),
  nights: z.string().optional(),
  randomOrder: z.string().optional(),
  consumer: z.string().optional(),
  errors: z.enum(["gumbel", "normal"]),
  outsideOption: z.boolean(),
  freeFirstClick: z.boolean(),
  listShock: z.boolean(),
  visible: encoders,
  hidden: encoders,
  priceShifters: encoders,
  shifterMeans: z.array(z.number()),
  cost: z.object({
    link: z.enum(["softplus", "exp"]),
    firstSlot: z.boolean(),
    /** Null if cost does not depend on the slot. */
    knots: z.array(z.number()).nullable(),
    shifters: encoders,
  }),
  beliefs: beliefsSchema,
  fees: z
    .object({
      terms: encoders,
      /** The fee over the price, on a constant and the terms. */
      rate: z.array(z.number()),
      /** The rate that consumers expect, on a constant and the terms of their beliefs. */
      expectedRate: z.array(z.number()),
      /** Of the fee around its expectation, in money. */
      variance: z.number(),
    })
    .nullable(),
  random: z.array(z.string()),
  correlated: z.array(z.array(z.string())),
  visitorKinds: z.int().min(1).max(4).optional(),
  /** The cost of one scroll for each kind of visitor, in utility, follows from the coefficients. */
  discovery: z.object({ shown: z.int().min(1), scrollCosts: z.array(z.number()) }).optional(),
  products: productsSchema.optional(),
  firstStage: firstStageSchema.optional(),
});

/** A specification, with all that it learned from a table apart from its coefficients. */
export type Design = z.output<typeof designSchema>;

const DEFAULT_KNOTS = [4, 10];

function learnCost(table: Table, searches: Searches, spec: Specification): Design["cost"] {
  const { link = spec.errors === "normal" ? "exp" : "softplus", ...given } = spec.searchCost;
  const shifters = given.shifters.map((term) => learnEncoder(table, term));
  if (spec.slot === null || spec.discovery) {
    if (!given.firstSlot && !given.knots?.length) {
      return { link, firstSlot: false, knots: null, shifters };
    }
    const need = spec.discovery ? 'a model without "discovery"' : 'a "slot" column';
    throw new TwosidedError("invalid-option", `Slot terms in "searchCost" need ${need}.`);
  }
  const slots = [...new Set(searches.slot)];
  const between = (low: number, high: number): number =>
    slots.filter((slot) => slot > low && slot <= high).length;
  const knots =
    given.knots ??
    DEFAULT_KNOTS.filter(
      (knot, k) => between(DEFAULT_KNOTS[k - 1] ?? 1, knot) > 1 && between(knot, Infinity) > 2,
    );
  const firstSlot = given.firstSlot ?? (slots.includes(1) && slots.length > 2);
  return { link, firstSlot, knots, shifters };
}

function learnFees(
  table: Table,
  searches: Searches,
  spec: Specification,
  design: Design,
  signals: Float64Array[],
): void {
  if (spec.hiddenPrice === undefined) return;
  const { rows } = searches;
  const fee = gather(numberColumn(table, spec.hiddenPrice, { allowMissing: true }), rows);
  const price = pricesOf(table, searches, design);
  const seen = indicesWhere(rows.length, (at) => fee[at] === fee[at] && price[at] > 0);
  if (seen.length === 0) {
    const problem = `Column "${spec.hiddenPrice}" has no fee on a row with a positive price`;
    throw new TwosidedError("not-identified", `${problem}, so its rate cannot be predicted.`);
  }
  const terms = spec.hiddenPriceTerms.map((term) => learnEncoder(table, term));
  const rate = medianRegression(
    Float64Array.from(seen, (at) => fee[at] / price[at]),
    withConstant(table, terms, gather(rows, seen)),
  );
  const fees = (design.fees = { terms, rate, expectedRate: rate.slice(0, 1), variance: 0 });
  if (terms.length === 0) return;
  const actual = feeRates(table, rows, design);
  [fees.expectedRate] = regressProducts(
    crossProducts([...signals, actual]),
    signals.length,
  ).coefficients;
  const surprise = expectedFeeRates(signals, design).map((x, i) => (actual[i] - x) * price[i]);
  if (design.beliefs.hasSpread) fees.variance = dot(surprise, surprise) / rows.length;
}

/** It overwrites the signals. */
function learnBeliefs(
  table: Table,
  searches: Searches,
  design: Design,
  signals: Float64Array[],
): Beliefs {
  if (design.hidden.length === 0) return design.beliefs;
  const regressors = beliefRegressors(signals, pricesOf(table, searches, design), searches, design);
  const columns = [...regressors, ...encode(table, design.hidden, searches.rows)];
  const isRandom = flagBySearch(table, searches, design.randomOrder);
  const hasDefaultOrder = isRandom.includes(0);
  isRandom.forEach((flag, search) => {
    if (!flag || !hasDefaultOrder) return;
    for (const column of columns)
      column.fill(0, searches.start[search], searches.start[search + 1]);
  });
  return { ...design.beliefs, ...regressProducts(crossProducts(columns), regressors.length) };
}

function learnDiscovery(searches: Searches, spec: Specification): Pick<Design, "discovery"> {
  if (!spec.discovery) return {};
  if (spec.slot === null || !spec.outsideOption || spec.freeFirstClick || !spec.listShock) {
    throw new TwosidedError(
      "invalid-option",
      '"discovery" needs a "slot", an outside option, a shock on the list and no free click.',
    );
  }
  const shown = spec.discovery === true ? 1 : spec.discovery.shown;
  if (longestGroup(searches.start) <= shown) {
    const problem = `"discovery" shows ${shown} products at first, and no list is longer`;
    throw new TwosidedError("invalid-option", `${problem}, so nobody scrolls.`);
  }
  return { discovery: { shown, scrollCosts: [] } };
}

export function learnDesign(table: Table, searches: Searches, spec: Specification): Design {
  const learn = (terms: Term[]): Encoder[] => terms.map((term) => learnEncoder(table, term));
  const { search, price, slot, nights, randomOrder, consumer, errors, random, correlated } = spec;
  if (price === null && (spec.hiddenPrice || spec.priceShifters.length > 0)) {
    throw new TwosidedError("invalid-option", 'Hidden prices and price shifters need a "price".');
  }
  if (spec.hiddenPrice === undefined && spec.hiddenPriceTerms.length > 0) {
    throw new TwosidedError("invalid-option", '"hiddenPriceTerms" needs a "hiddenPrice" column.');
  }
  if (!spec.listShock && errors !== "normal") {
    throw new TwosidedError("invalid-option", 'A model with no "listShock" needs normal errors.');
  }
  const visible = learn(spec.visible);
  const isPositive = price !== null && numberColumn(table, price).every((value) => value > 0);
  const infers = spec.hidden.length > 0;
  // Where every list was random, no ranking has been seen from which to learn what a rank signals.
  const seesRanks =
    slot !== null && !spec.discovery && flagBySearch(table, searches, randomOrder).includes(0);
  const design: Design = {
    search,
    price,
    slot,
    nights,
    randomOrder,
    consumer,
    errors,
    random,
    correlated,
    visible,
    outsideOption: spec.outsideOption,
    freeFirstClick: spec.freeFirstClick,
    listShock: spec.listShock,
    hidden: learn(spec.hidden),
    priceShifters: learn(spec.priceShifters),
    shifterMeans: [],
    cost: learnCost(table, searches, spec),
    beliefs: {
      terms: spec.beliefs.terms ? learn(spec.beliefs.terms) : visible,
      price:
        price === null || !infers
          ? "none"
          : (spec.beliefs.price ?? (isPositive ? "log" : "linear")),
      rankKnots: infers && spec.beliefs.rank && seesRanks ? spec.beliefs.rankKnots : null,
      hasSpread: spec.beliefs.spread,
      coefficients: [],
      covariance: [],
    },
    fees: null,
    ...(spec.visitorKinds && { visitorKinds: spec.visitorKinds }),
    ...learnDiscovery(searches, spec),
  };
  design.shifterMeans = shifterColumns(table, searches, design).map(mean);
  const signals = withConstant(table, design.beliefs.terms, searches.rows);
  learnFees(table, searches, spec, design, signals);
  design.beliefs = learnBeliefs(table, searches, design, signals);
  return design;
}
