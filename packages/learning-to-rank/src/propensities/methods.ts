export const METHODS = ["random-order", "product", "features"] as const;
export type Method = (typeof METHODS)[number];

const IF_WRONG =
  "The log cannot test this. If the order knew more, the correction is too strong, and flatters a ranker that departs from that order.";

/** What must hold for propensities from each source to be right. */
export const ASSUMPTIONS: Record<Method | "given", string> = {
  given: "The propensities that were given are exact.",
  "random-order":
    "The searches in random order were truly shuffled, and users looked down them as they do down the rest.",
  product: `A product's changes of slot are unrelated to its appeal, apart from any features named. ${IF_WRONG}`,
  features: `The features hold all that the logged order knew about appeal. ${IF_WRONG}`,
};
