import {
  numberColumn,
  Random,
  toTable,
  TwosidedError,
  type Id,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import {
  cellError,
  gather,
  listOption,
  parseOptions,
  seedOption,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { invalidData, isProduct, show } from "./checks";
import type { Feedback } from "./feedback";
import { LogLikelihood } from "./fit/likelihood";
import { fittedProbabilities, type PurchaseFit } from "./fit/result";
import { logRoles, readLists, readProducts, type Lists } from "./log";

const schema = z.strictObject({
  ...logRoles,
  /** The log's id for each product index. By default the log holds the indices themselves. */
  productIds: listOption<Id>().optional(),
  /** For a contextual learner, the columns of the context, in order. */
  context: z.array(z.string()).optional(),
  /** With `viewed: null`, a fit to this log, from which each visit's number viewed is drawn. */
  fit: z.custom<PurchaseFit>((value) => typeof value === "object", "expected a fit").optional(),
  seed: seedOption,
});

export type WarmStartOptions = z.input<typeof schema>;

/** Draws how far each consumer went, given the fit and that she bought nothing more. */
function drawViews(table: Table, lists: Lists, fit: PurchaseFit, seed: number): Int32Array {
  const likelihood = new LogLikelihood(lists);
  const fitted = gather(fittedProbabilities(fit, table), lists.rows);
  likelihood.probabilities.set(fitted.map((probability) => probability || 0));
  likelihood.evaluate(fit.continueViewing, fit.continueBuying);
  const random = Random.fromSeed(seed, "views");
  return lists.surelyViewed.map((viewed, visit) => {
    const draw = random.uniform();
    let place = lists.start[visit] + viewed;
    while (place < lists.start[visit + 1] && likelihood.passes[place] > draw) place++;
    return place - lists.start[visit];
  });
}

/** The index that an id spells exactly: "7" does, and "07" and "7.0" are other labels. */
function indexSpelt(id: Id): number | undefined {
  return String(Number(id)) === String(id) ? Number(id) : undefined;
}

/** The feedback that a log holds, by ascending visit id. */
export function feedbackFromLog(
  log: TableInput,
  options: WarmStartOptions,
  productCount: number,
): Feedback[] {
  const settings = parseOptions("warmStart", schema, options);
  const { productIds, fit, product } = settings;
  if ((settings.viewed === null) !== Boolean(fit)) {
    throw new TwosidedError(
      "invalid-option",
      'warmStart: give either the column "viewed", or viewed: null and a "fit" from fitPurchaseModel.',
    );
  }
  const indexOf = productIds && new Map(Array.from(productIds, (id, index) => [String(id), index]));
  if (indexOf && (indexOf.size !== productCount || productIds.length !== productCount)) {
    throw invalidData(`productIds needs a different id for each of the ${productCount} products.`);
  }
  const table = toTable(log);
  const lists = readLists(table, settings);
  const { ids, groupOf, rows, start } = readProducts(table, product, lists);
  const indices = ids.map((id, group) => {
    const index = indexOf ? indexOf.get(String(id)) : indexSpelt(id);
    if (isProduct(index, productCount)) return index as number;
    throw cellError(product, rows[start[group]], `${show(id)} is an unknown product`);
  });
  const counts = fit ? drawViews(table, lists, fit, settings.seed) : lists.surelyViewed;
  const contextColumns = settings.context?.map((name) => ({
    name,
    values: numberColumn(table, name),
  }));
  return Array.from(counts, (viewed, visit) => {
    const visitRows = lists.rows.subarray(lists.start[visit], lists.start[visit + 1]);
    const ranking = Array.from(visitRows, (row) => indices[groupOf[row]]);
    const purchased = ranking.filter((_, slot) => lists.bought[lists.start[visit] + slot]);
    const context = contextColumns?.map(({ name, values }) => {
      const odd = visitRows.find((row) => values[row] !== values[visitRows[0]]);
      if (odd !== undefined) throw cellError(name, odd, "a context must not change within a visit");
      return values[visitRows[0]];
    });
    return { ranking, viewed, purchased, context };
  });
}
