import { Random, sum, TwosidedError } from "@twosided/core-math";
import { dot, parseOptions, seedOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { MAX_FEATURES } from "./algorithms";
import { MAX_PRODUCTS } from "./checks";
import type { ContextualModel } from "./contextual-model";
import type { PurchaseModel } from "./model";

const MAX_FEATURE_VALUES = 50_000_000;

const probability = z.number().min(0).max(1);

const schema = z.strictObject({
  products: z.int().min(1).max(MAX_PRODUCTS),
  maxPurchaseProbability: probability.default(0.3),
  continueViewing: probability.default(0.9),
  continueBuying: probability.default(0.5),
  seed: seedOption,
});

const contextualSchema = schema.extend({
  /** The length of a context, and of a product's features. */
  features: z.int().min(1).max(MAX_FEATURES).default(5),
});

function uniforms(random: Random, length: number, scale = 1): number[] {
  return Array.from({ length }, () => scale * random.uniform());
}

/** The paper's synthetic shop: uniform purchase probabilities, and revenues uniform on (0, 1). */
export function syntheticModel(options: z.input<typeof schema>): PurchaseModel {
  const parsed = parseOptions("syntheticModel", schema, options);
  const { products, maxPurchaseProbability, continueViewing, continueBuying, seed } = parsed;
  const random = Random.fromSeed(seed, "model");
  const purchaseProbabilities = uniforms(random, products, maxPurchaseProbability);
  const revenues = uniforms(random, products);
  return { revenues, purchaseProbabilities, continueViewing, continueBuying };
}

/** The paper's contextual shop and its consumers. The three probabilities given are upper limits. */
export function syntheticContextualModel(
  options: z.input<typeof contextualSchema>,
): ContextualModel & { drawContext(random: Random): number[] } {
  const parsed = parseOptions("syntheticContextualModel", contextualSchema, options);
  const { products, features, seed } = parsed;
  if (products * features > MAX_FEATURE_VALUES) {
    const message = `syntheticContextualModel: "products" times "features" may be ${MAX_FEATURE_VALUES} at most.`;
    throw new TwosidedError("too-large", message);
  }
  const random = Random.fromSeed(seed, "contextual model");
  const unit = 1 / Math.sqrt(features);
  const productFeatures = Array.from({ length: products }, () => uniforms(random, features, unit));
  const [byContext, byProduct, viewing, buying] = [0, 1, 2, 3].map(() =>
    uniforms(random, features),
  );
  const topProduct = productFeatures.reduce((top, row) => Math.max(top, dot(row, byProduct)), 0);
  const topPurchase = unit * sum(byContext) + topProduct;
  const rescale = (values: number[], from: number, to: number): number[] =>
    values.map((value) => (value * to) / from);
  return {
    revenues: uniforms(random, products),
    productFeatures,
    purchaseByContext: rescale(byContext, topPurchase, parsed.maxPurchaseProbability),
    purchaseByProduct: rescale(byProduct, topPurchase, parsed.maxPurchaseProbability),
    viewingByContext: rescale(viewing, unit * sum(viewing), parsed.continueViewing),
    buyingByContext: rescale(buying, unit * sum(buying), parsed.continueBuying),
    drawContext(consumers) {
      const context: number[] = [];
      for (let i = 0; i < features; i++) context.push(unit * (0.8 + 0.2 * consumers.uniform()));
      return context;
    },
  };
}
