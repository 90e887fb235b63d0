import {
  groupRows,
  mean,
  numberColumn,
  rowsOfGroup,
  toTable,
  TwosidedError,
  type Groups,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { cellError, gather, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { layOut } from "../design/layout";
import { expectedFeeRates, feeRates, shifterColumns, signalColumns } from "../design/listing";
import { catalogueOf, productMeans } from "../design/products";
import { qualityOf } from "../design/quality";
import { groupSearches, positiveBySearch, type Searches } from "../design/searches";
import { addColumns, encode } from "../design/terms";
import { priceShift } from "../likelihood/consumer";
import { alwaysClicks } from "../likelihood/sample";
import { encounter, requireFormula, requireMoney, type Parts } from "../model/parts";
import { clickChances } from "../model/predict";
import { SearchMarket } from "./market";

const marketSchema = z.strictObject({
  /** The column of product ids. A product has one price in the market. */
  product: z.string(),
  /** A column: how many searches each one stands for. */
  weight: z.string().optional(),
  /** For a log of searches with a click: weights each by one over its chance of one. False by default. */
  perClick: z.boolean().default(false),
  /** Shows hidden fees on the list; false by default. */
  showFees: z.boolean().default(false),
  /**
   * For a model with no shock on the list: the standard deviation of a small one, such as 0.05, which
   * makes demand smooth.
   */
  listShock: z.number().min(1e-3).max(1).optional(),
  /** The position on the page of each rank. By default each list's own slots, or 1, 2, 3 and so on. */
  slots: z.array(z.number().min(1)).optional(),
});

export type MarketOptions = z.input<typeof marketSchema>;

function meanPrices(table: Table, column: string | null, products: Groups): Float64Array {
  const means = new Float64Array(products.ids.length);
  if (column === null || !Object.hasOwn(table, column)) return means.fill(NaN);
  const prices = numberColumn(table, column, { allowMissing: true });
  return means.map((_, product) => mean(gather(prices, rowsOfGroup(products, product))));
}

/** Quality in utility, at the lists' own prices. A product has one price in a market, and so one price residual. */
function marketQuality(
  { design, structure }: Parts,
  table: Table,
  searches: Searches,
  column: string,
): Float64Array[] {
  if (!design.products && !design.firstStage) return [];
  const { proxies, effects } = qualityOf(table, searches, design);
  if (design.firstStage) {
    const catalogue = catalogueOf(table, searches.rows, column);
    proxies[0] = gather(productMeans(proxies[0], catalogue), catalogue.product);
  }
  const { seen, revealed, utility, lambda } = layOut(design);
  const total = (from: number, to: number, scales: number[]): Float64Array => {
    const sum = addColumns(new Float64Array(searches.rows.length), effects, scales);
    return addColumns(sum, proxies.slice(from - seen, to - seen), structure.subarray(from, to));
  };
  return [total(seen, revealed, [structure[lambda], 0]), total(revealed, utility, [0, 1])];
}

export function buildMarket(parts: Parts, lists: TableInput, options: MarketOptions): SearchMarket {
  const settings = parseOptions("marketDemand", marketSchema, options);
  const { design, structure } = parts;
  if (design.listShock === (settings.listShock !== undefined)) {
    const problem = design.listShock
      ? 'the model has its own shock on the list, so leave out "listShock"'
      : 'with no shock on the list, demand jumps wherever two products change places in the order of search. Give "listShock" a small standard deviation, such as 0.05, to smooth it';
    throw new TwosidedError("invalid-option", `marketDemand: ${problem}.`);
  }
  requireMoney(parts);
  const table = toTable(lists);
  const slot = design.slot !== null && Object.hasOwn(table, design.slot) ? design.slot : null;
  const searches = groupSearches(table, { search: design.search, slot });
  const { rows, start, ids } = searches;
  const products = groupRows(table, settings.product);
  const product = gather(products.groupOf, rows);
  const lastList = new Int32Array(products.ids.length).fill(-1);
  const slots = searches.slot;
  ids.forEach((id, list) => {
    for (let at = start[list]; at < start[list + 1]; at++) {
      if (lastList[product[at]] === list) {
        throw cellError(settings.product, rows[at], `the product appears twice in search ${id}`);
      }
      lastList[product[at]] = list;
      if (settings.slots) slots[at] = settings.slots[at - start[list]];
      if (design.discovery && at > start[list] && slots[at] < slots[at - 1]) {
        throw new TwosidedError("invalid-option", 'With discovery, "slots" must not fall.');
      }
      if (slots[at] >= 1) continue;
      throw new TwosidedError("invalid-option", `Option "slots" is shorter than search ${id}.`);
    }
  });

  const weight = positiveBySearch(table, searches, settings.weight);
  if (settings.perClick && !alwaysClicks(design)) {
    requireFormula(parts, '"perClick"', false);
    clickChances(parts, encounter(parts, table)).forEach(
      (chance, list) => (weight[list] /= chance),
    );
  }
  const feeRate = feeRates(table, rows, design);
  const visible = encode(table, design.visible, rows);
  const signals = signalColumns(table, rows, design, visible);
  const shifters = shifterColumns(table, searches, design);
  return new SearchMarket({
    design,
    structure,
    lists: { productCount: products.ids.length, start, product },
    productIds: products.ids,
    prices: meanPrices(table, design.price, products),
    searchIds: ids,
    rows,
    slots,
    weight,
    tasteCentre: parts.integration.centre ?? [],
    nights: positiveBySearch(table, searches, design.nights),
    priceShift: weight.map((_, list) => priceShift(structure, shifters, list)),
    visible,
    hidden: encode(table, design.hidden, rows),
    signals: design.hidden.length > 0 ? signals : [],
    costShifters: encode(table, design.cost.shifters, rows),
    quality: marketQuality(parts, table, searches, settings.product),
    listShock: settings.listShock,
    feeRate,
    expectedFeeRate: settings.showFees ? feeRate : expectedFeeRates(signals, design),
    feeVariance: settings.showFees ? 0 : (design.fees?.variance ?? 0),
  });
}
