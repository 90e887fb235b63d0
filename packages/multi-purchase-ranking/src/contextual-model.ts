import { dot } from "@twosided/core-math/internal";
import { checkNumbers, FEATURE, invalidData, REVENUE } from "./checks";
import type { PurchaseModel } from "./model";

/** The paper's contextual model, in which λ, q and s are linear in the consumer's context. */
export interface ContextualModel {
  revenues: ArrayLike<number>;
  /** A row for each product. */
  productFeatures: ArrayLike<ArrayLike<number>>;
  /** λ is `context · purchaseByContext + productFeatures[k] · purchaseByProduct`. */
  purchaseByContext: ArrayLike<number>;
  purchaseByProduct: ArrayLike<number>;
  /** q is `context · viewingByContext`. */
  viewingByContext: ArrayLike<number>;
  /** s is `context · buyingByContext`. */
  buyingByContext: ArrayLike<number>;
}

/** Checks a contextual model once, and returns the function from a context to that consumer's model. */
export function consumerModels(
  model: ContextualModel,
): (context: ArrayLike<number>) => PurchaseModel {
  const { revenues, productFeatures, purchaseByContext, purchaseByProduct } = model;
  const { viewingByContext, buyingByContext } = model;
  checkNumbers("revenues", revenues, REVENUE);
  checkNumbers("purchaseByProduct", purchaseByProduct, FEATURE);
  checkNumbers("purchaseByContext", purchaseByContext, FEATURE);
  checkNumbers("viewingByContext", viewingByContext, FEATURE, purchaseByContext.length);
  checkNumbers("buyingByContext", buyingByContext, FEATURE, purchaseByContext.length);
  checkFeatureRows(productFeatures, revenues.length, purchaseByProduct.length);
  const productParts = Array.from(productFeatures, (row) => dot(row, purchaseByProduct));
  return (context) => {
    checkNumbers("context", context, FEATURE, purchaseByContext.length);
    const consumerPart = dot(context, purchaseByContext);
    const purchaseProbabilities = productParts.slice();
    for (let k = 0; k < productParts.length; k++) purchaseProbabilities[k] += consumerPart;
    return {
      revenues,
      purchaseProbabilities,
      continueViewing: dot(context, viewingByContext),
      continueBuying: dot(context, buyingByContext),
    };
  };
}

export function checkFeatureRows(
  rows: ArrayLike<ArrayLike<number>> | undefined,
  count: number,
  width: number,
): asserts rows is ArrayLike<ArrayLike<number>> {
  if (rows?.length !== count) {
    throw invalidData(`productFeatures has ${rows?.length ?? 0} rows, for ${count} products.`);
  }
  for (let k = 0; k < count; k++) checkNumbers(`productFeatures[${k}]`, rows[k], FEATURE, width);
}
