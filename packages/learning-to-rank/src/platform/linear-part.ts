import { mean, type Table } from "@twosided/core-math";
import { addScaled, gather } from "@twosided/core-math/internal";
import { signOf, type FitSettings } from "../train/options";
import { LEAST_VARIANCE } from "./effect-variance";
import type { ProductEffects } from "./effects";
import { productLevels, readProducts } from "./products";
import type { Shrinkage, Term } from "./recalibrate";
import type { ShownLists } from "./shown-lists";
import { linearTerms, termValues, type LinearTerm } from "./terms";

/**
 * A row tells about as much of a slope as its squared gap, so with a smaller sum of squares within
 * products the slope's standard error would be over 0.5, and products are compared instead.
 */
const LEAST_SQUARES_WITHIN = 4;

export interface FittedTerm extends Term {
  saved: LinearTerm;
  isPrice: boolean;
}

/** The terms of the platform's linear score, and its products. */
export interface LinearPart {
  features: FittedTerm[];
  /**
   * For each price feature that moves within products: the product's usual value of it. Good products
   * cost more, and with this term that no longer passes for an effect of price (Mundlak 1978).
   */
  usualPrices: (FittedTerm & { levels: Float64Array })[];
  shrinkage: Shrinkage | null;
}

type Settings = Pick<FitSettings, "features" | "categorical" | "monotone" | "logPriceFeatures"> & {
  recalibrate: boolean;
  product?: string;
};

export function readLinearPart(table: Table, lists: ShownLists, settings: Settings): LinearPart {
  const { categorical, logPriceFeatures, recalibrate, product } = settings;
  const features = settings.features
    .filter(
      (name) => logPriceFeatures.includes(name) || (recalibrate && !categorical.includes(name)),
    )
    .flatMap((name) => linearTerms(table, name, logPriceFeatures.includes(name)))
    .map((saved) => ({
      saved,
      isPrice: !saved.marksMissing && logPriceFeatures.includes(saved.term),
      values: termValues(table, saved).map((value) => value - saved.fill),
      sign: saved.marksMissing ? 0 : signOf(saved.term, settings),
      start: 0,
    }));
  if (product === undefined) return { features, usualPrices: [], shrinkage: null };
  const products = readProducts(table, product, lists);
  const usualPrices = features
    .filter(({ isPrice }) => isPrice)
    .flatMap(({ saved, values }) => {
      const { levels, squaresLeft } = productLevels(values, lists, products);
      if (squaresLeft < LEAST_SQUARES_WITHIN) return [];
      return {
        saved: { ...saved },
        isPrice: false,
        values: gather(levels, products.ofRow),
        sign: 0,
        start: 0,
        levels,
      };
    });
  const effects = new Float64Array(products.ids.length);
  return { features, usualPrices, shrinkage: { products, effects, variance: LEAST_VARIANCE } };
}

/** The effects as a model keeps them, once the usual prices have their weights. */
export function describeEffects(
  product: string,
  { usualPrices }: LinearPart,
  { products, effects, variance }: Shrinkage,
  scale: number,
): ProductEffects {
  const values = effects.map((effect) => effect / scale);
  for (const { saved, levels } of usualPrices) addScaled(values, levels, saved.weight);
  return {
    product,
    ids: products.ids,
    values: Array.from(values),
    usualPrices: usualPrices.map(({ saved }) => saved),
    spread: variance > LEAST_VARIANCE ? Math.sqrt(variance) : 0,
  };
}

/** The mean over rows of how far a term moves when log price moves by 1. */
export function meanRate(column: ArrayLike<number>, rate: Float64Array): number {
  return mean(rate.map((own, row) => (Number.isFinite(own * column[row]) ? own : 0)));
}
