import { FEWEST_CLUSTERS, WEAK_F, type FittedFirstStage } from "../design/first-stage";
import { LEAST_PRICE_SHARE, type LearnedQuality } from "../design/quality";
import { termNames } from "../design/terms";
import { effectiveCount } from "../effects/summary";
import { LEAST_VARIANCE } from "../effects/variances";
import type { Estimation, Optimum } from "./estimation";
import type { Diagnostics } from "./result";

/** Whether price can only be compared between products, whose quality may go with it. */
export function isPriceConfounded({ priceWithinShare, firstStage }: LearnedQuality): boolean {
  return priceWithinShare < LEAST_PRICE_SHARE && !firstStage;
}

function describeFirstStage(stage: FittedFirstStage): Diagnostics["firstStage"] {
  const { instruments, slopes, covariance, regressors, fStatistic } = stage;
  const terms = termNames(instruments);
  const size = regressors.length;
  return {
    fStatistic,
    isWeak: fStatistic < WEAK_F,
    variation: stage.intercept === null ? "within products" : "all",
    coefficients: terms.map((term, k) => ({
      term,
      estimate: slopes[slopes.length - terms.length + k],
      stdError: Math.sqrt(covariance[(size - terms.length + k) * (size + 1)]),
    })),
  };
}

function describeProducts(
  { products, quality, layout }: Estimation,
  { values }: Optimum,
): Diagnostics["products"] {
  if (!products) return undefined;
  const lambda = values[layout.parameters.findIndex(({ kind }) => kind === "lambda")] ?? 1;
  const [seen, revealed] = products.variances.map((x) => (x > LEAST_VARIANCE ? x : 0));
  const source = quality.firstStage ? "instruments" : "changes within products";
  return {
    count: products.rows.productCount,
    effectiveCount: effectiveCount(products),
    seenSpread: lambda * Math.sqrt(seen),
    revealedSpread: Math.sqrt(revealed),
    variances: { seen, revealed },
    penalty: products.penalty,
    priceWithinShare: quality.priceWithinShare,
    priceIdentifiedBy: isPriceConfounded(quality) ? "nothing" : source,
  };
}

export function diagnoseQuality(
  estimation: Estimation,
  optimum: Optimum,
): Pick<Diagnostics, "products" | "firstStage"> & { warnings: (string | boolean | undefined)[] } {
  const { quality, settings } = estimation;
  const products = describeProducts(estimation, optimum);
  const firstStage = quality.firstStage && describeFirstStage(quality.firstStage);
  const warnings = [
    settings.price !== null &&
      isPriceConfounded(quality) &&
      "Prices do not vary within products, and there is no instrument. The price coefficient only compares products, and is biased if better ones cost more.",
    firstStage?.isWeak &&
      `The instruments are weak: the first stage's F is ${firstStage.fStatistic.toFixed(1)}, under ${WEAK_F}. The price coefficient and its error are not to be trusted.`,
    products &&
      settings.cluster === settings.product &&
      products.count < FEWEST_CLUSTERS &&
      `Errors that are clustered by only ${products.count} products are too narrow.`,
  ];
  return { ...(products && { products }), ...(firstStage && { firstStage }), warnings };
}
