// A logit's product effects. Consumers see everything, so only the effect that is seen is used.
import type { Id, Table } from "@twosided/core-math";
import { gather } from "@twosided/core-math/internal";
import { z } from "zod";
import {
  catalogueOf,
  fixedFeatures,
  learnPriorTerms,
  priorValues,
  productMeans,
  withinShare,
  type Catalogue,
  type FixedFeature,
  type Products,
  type Trait,
} from "../design/products";
import { LEAST_PRICE_SHARE } from "../design/quality";
import type { Searches } from "../design/searches";
import { encode, termNames, type Encoder } from "../design/terms";
import { featureShifts, type Shift } from "../effects/fixed-features";
import type { ProductEffects } from "../effects/product-effects";
import { effectiveCount, priorMeans } from "../effects/summary";
import { LEAST_VARIANCE } from "../effects/variances";

export const logitProductsSchema = z.object({
  count: z.number(),
  /** How many free parameters the shrunk effects are worth. */
  effectiveCount: z.number(),
  /** The standard deviation of the effects around their prior mean. */
  spread: z.number(),
  /** Terms that never change within a product. Their coefficients take up any quality that goes with them. */
  fixedTerms: z.array(z.string()),
});

export type LogitProducts = z.output<typeof logitProductsSchema>;

/** One product's effect on utility, prior mean included. The error takes the coefficients as known. */
export interface LogitEffect {
  product: Id;
  effect: number;
  stdError: number;
}

export interface LearnedProducts {
  products: Products;
  catalogue: Catalogue;
  /** By prior term and product. */
  priors: Float64Array[];
  fixed: FixedFeature[];
}

/** A logit does not know which term is price, so every term that changes within products has its mean in the prior. */
export function learnProducts(
  table: Table,
  searches: Searches,
  encoders: Encoder[],
  roles: { search: string; product: string },
): LearnedProducts {
  const [catalogue, lists] = [roles.product, roles.search].map((column) =>
    catalogueOf(table, searches.rows, column),
  );
  const columns = encode(table, encoders, searches.rows);
  const traits = termNames(encoders).map((name, k): Trait => {
    const column = columns[k];
    const isFixed = withinShare(column, catalogue) < LEAST_PRICE_SHARE;
    const means = gather(productMeans(column, catalogue), catalogue.product);
    const tellsApart = withinShare(column, lists) > 0 && withinShare(means, lists) > 0;
    return { name, column, isFixed, parts: tellsApart && !isFixed ? ["seen"] : [] };
  });
  const terms = learnPriorTerms(traits, catalogue);
  return {
    products: { column: roles.product, terms, ids: [], effects: [] },
    catalogue,
    priors: priorValues(terms, columns, catalogue),
    fixed: fixedFeatures(traits, catalogue),
  };
}

export function priorNames(products?: Products): string[] {
  return (products?.terms ?? []).map(({ part, name }) => `${part}:${name}`);
}

/** @param estimates in the order of the `names` */
export function fittedProducts(
  { products, catalogue: { ids }, priors, fixed }: LearnedProducts,
  fitted: ProductEffects,
  names: string[],
  estimates: number[],
): { products: Products; summary: LogitProducts; errors: number[]; shifts: Shift[] } {
  const slopes = priorNames(products).map((name) => estimates[names.indexOf(name)]);
  const means = priorMeans(products.terms, priors, slopes, ids.length);
  const { posterior, variances } = fitted;
  return {
    products: { ...products, ids, effects: Array.from(means, (x, i) => x + fitted.effects[i]) },
    summary: {
      count: ids.length,
      effectiveCount: effectiveCount(fitted),
      spread: variances[0] > LEAST_VARIANCE ? Math.sqrt(variances[0]) : 0,
      fixedTerms: fixed.map(({ name }) => name),
    },
    errors: ids.map((_, j) => Math.sqrt(posterior[3 * j])),
    shifts: featureShifts(means, fixed, names),
  };
}
