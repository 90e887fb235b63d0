import { groupRows, rowsOfGroup, TwosidedError, type Demand, type Id } from "@twosided/core-math";
import { isList, listOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { expandNumbers, numbersOption } from "../inputs";
import { fullLists } from "./lists";
import { plainConsumers } from "./logit-plain";
import { rankedConsumers } from "./logit-ranked";
import { Rates, type Types } from "./logit-types";

const schema = z.strictObject({
  /** `utilities[type][product]`, apart from price. The outside option has utility 0. */
  utilities: z.custom<readonly ArrayLike<number>[]>(
    (rows) => Array.isArray(rows) && rows.length > 0 && rows.every(isList),
    "expected an array for each type",
  ),
  /** By type. */
  priceCoefficients: numbersOption,
  /** By type: how many consumers it has. By default, equal shares of 1. */
  weights: numbersOption.optional(),
  /** Utility added in each slot, from the top; the last serves all lower slots. */
  slotEffects: listOption().optional(),
  /** By type. Each group sees its own list, in ascending order of label, and has its own surplus. */
  groups: listOption<Id>().optional(),
});

export type LogitDemandOptions = z.input<typeof schema>;

export interface LogitState {
  productCount: number;
  lists: Types[];
  groups?: Id[];
  boosts?: Float64Array;
}

export function buildLogitDemand(state: LogitState): Demand {
  const { productCount, lists, groups, boosts } = state;
  return {
    lists: fullLists(productCount, lists.length),
    groups,
    usesRank: boosts !== undefined,
    isSimulated: false,
    hasConcaveRevenue:
      !boosts && lists.length === 1 && lists[0].count === 1 && lists[0].priceCoefficients[0] < 0,
    drawConsumers({ draws }) {
      const rates = lists.map((types) => new Rates(types));
      return boosts ? rankedConsumers(rates, boosts, draws) : plainConsumers(rates, draws);
    },
    toPortable: () => ({ kind: "welfare/logit", state }),
  };
}

function refuse(problem: string): TwosidedError {
  return new TwosidedError("invalid-option", `logitDemand: ${problem}.`);
}

function packTypes(
  utilities: readonly ArrayLike<number>[],
  coefficients: Float64Array,
  weights: Float64Array,
  members: Int32Array,
): Types {
  const productCount = utilities[0].length;
  const count = members.length;
  const stride = count + (count % 2);
  const packed = {
    count,
    utilities: new Float64Array(productCount * stride),
    priceCoefficients: new Float64Array(stride),
    weights: new Float64Array(stride),
  };
  for (let place = 0; place < stride; place++) {
    const type = members[Math.min(place, count - 1)];
    const row = utilities[type];
    if (row.length !== productCount)
      throw refuse(`type ${type} has ${row.length} utilities, and type 0 has ${productCount}`);
    for (let j = 0; j < productCount; j++) {
      if (!Number.isFinite(row[j]))
        throw refuse(`the utility of product ${j} for type ${type} is ${row[j]}`);
      packed.utilities[j * stride + place] = row[j];
    }
    packed.priceCoefficients[place] = coefficients[type];
    packed.weights[place] = place < count ? weights[type] : 0;
  }
  return packed;
}

/**
 * Logit demand, or with several types random-coefficient logit. Utility is
 * utilities[type][product] + priceCoefficients[type] · price + slotEffects[slot] + a Gumbel error.
 */
export function logitDemand(options: LogitDemandOptions): Demand {
  const { utilities, slotEffects, groups, ...given } = parseOptions("logitDemand", schema, options);
  const typeCount = utilities.length;
  const productCount = utilities[0].length;
  const coefficients = expandNumbers(
    `logitDemand: "priceCoefficients"`,
    given.priceCoefficients,
    typeCount,
  );
  const weights = expandNumbers(
    `logitDemand: "weights"`,
    given.weights ?? 1 / typeCount,
    typeCount,
  );
  if (weights.some((weight) => weight < 0)) throw refuse(`"weights" must not be negative`);
  if (groups && groups.length !== typeCount)
    throw refuse(`"groups" has ${groups.length} values, not ${typeCount}`);
  const grouped = groups && groupRows({ groups }, "groups");
  const members = grouped?.ids.map((_, group) => rowsOfGroup(grouped, group)) ?? [
    new Int32Array(typeCount).map((_, type) => type),
  ];
  const effects =
    slotEffects &&
    expandNumbers(`logitDemand: "slotEffects"`, slotEffects, slotEffects.length || 1);
  return buildLogitDemand({
    productCount,
    lists: members.map((types) => packTypes(utilities, coefficients, weights, types)),
    groups: grouped?.ids,
    boosts:
      effects &&
      new Float64Array(productCount).map((_, slot) =>
        Math.exp(effects[Math.min(slot, effects.length - 1)]),
      ),
  });
}
