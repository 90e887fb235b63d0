import {
  groupRows,
  indicesWhere,
  median,
  numberColumn,
  rowsOfGroup,
  takeRows,
  type Random,
  type Table,
} from "@twosided/core-math";
import {
  consumerModels,
  fitPurchaseModel,
  fittedProbabilities,
  syntheticContextualModel,
  syntheticModel,
  type AdaptiveRankingOptions,
  type PurchaseFit,
  type PurchaseModel,
} from "@twosided/multi-purchase-ranking";

/** A shop as plain data, which can go to a worker. */
export type Shop = { name: string } & ({ truth: PurchaseModel } | { contextualProducts: number });

export interface OpenShop {
  /** What a learner is told. */
  known: AdaptiveRankingOptions;
  truth: PurchaseModel | ((context: ArrayLike<number>) => PurchaseModel);
  drawContext?: (random: Random) => number[];
}

export function openShop(shop: Shop): OpenShop {
  if ("truth" in shop) return { known: { revenues: shop.truth.revenues }, truth: shop.truth };
  const model = syntheticContextualModel({ products: shop.contextualProducts });
  const { revenues, productFeatures, drawContext } = model;
  const known = { revenues, productFeatures, contextSize: 5 };
  return { known, truth: consumerModels(model), drawContext };
}

/** The settings of Xu et al. (2022). */
export function syntheticShops(): Shop[] {
  const plain = [50, 300].flatMap((products) =>
    [0.5, 0.8].map((continueBuying) => ({
      name: `${products} products, s = ${continueBuying}`,
      truth: syntheticModel({ products, continueBuying }),
    })),
  );
  return [...plain, { name: "50 products, contextual", contextualProducts: 50 }];
}

const HOTELS = 100;
const TRAITS = ["prop_starrating", "promotion_flag"];
/** With only the searches that have a click, s trades off against the level of λ; this is the paper's. */
const CONTINUE_BUYING = 0.5;

function withLogPrice(table: Table): Table {
  return { ...table, logPrice: numberColumn(table, "price").map(Math.log1p) };
}

/** The row numbers of each group, the largest group first. */
function groupsBySize(table: Table, column: string): Int32Array[] {
  const groups = groupRows(table, column);
  return groups.ids
    .map((_, group) => rowsOfGroup(groups, group))
    .sort((a, b) => b.length - a.length);
}

/**
 * Fits the model to the searches shown in random order, with a click standing for a purchase, and
 * stocks a shop with the hotels shown most in the largest market. A click earns the hotel's price.
 */
export async function expediaShop(log: Table): Promise<{ shop: Shop; fit: PurchaseFit }> {
  const isRandom = numberColumn(log, "randomOrder");
  const shuffled = takeRows(
    log,
    indicesWhere(isRandom.length, (row) => isRandom[row] === 1),
  );
  const fit = await fitPurchaseModel(withLogPrice(shuffled), {
    visit: "search",
    purchased: "clicked",
    viewed: null,
    onlyBuyers: true,
    features: ["logPrice", ...TRAITS],
    continueBuying: CONTINUE_BUYING,
  });
  const market = takeRows(log, groupsBySize(log, "market")[0]);
  const showings = groupsBySize(market, "product").slice(0, HOTELS);
  const typical = (column: string): number[] =>
    showings.map((rows) => median(numberColumn(takeRows(market, rows), column)));
  const hotels = Object.fromEntries(
    ["price", ...TRAITS].map((column) => [column, typical(column)]),
  );
  const truth = {
    revenues: hotels.price.map((price) => price / 100),
    purchaseProbabilities: fittedProbabilities(fit, withLogPrice(hotels)),
    continueViewing: fit.continueViewing,
    continueBuying: fit.continueBuying,
  };
  const name = `${showings.length} Expedia hotels`;
  return { shop: { name, truth }, fit };
}
