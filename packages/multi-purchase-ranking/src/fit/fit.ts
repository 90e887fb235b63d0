import {
  sum,
  toTable,
  TwosidedError,
  type ObjectiveValue,
  type Table,
  type TableInput,
  type CoefficientWithStatus,
} from "@twosided/core-math";
import {
  clamp,
  dot,
  multiply,
  parseOptions,
  pause,
  runOptions,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { invalidData } from "../checks";
import { logRoles, readLists, readProducts, type Lists } from "../log";
import { provenanceOf } from "../provenance";
import { climb } from "./climb";
import { findCovariance } from "./covariance";
import { FeatureTerms } from "./feature-terms";
import { LogLikelihood } from "./likelihood";
import { ProductTerms } from "./product-terms";
import { SAVED_FIT, type PurchaseFit } from "./result";
import type { PurchaseTerms } from "./terms";

const MARGIN = 1e-9;
/** A log of this many visits, all with a purchase, was surely selected on that. */
const SUSPECT_VISITS = 30;

const schema = z.strictObject({
  ...logRoles,
  /**
   * Up to 200 columns of which λ is a logistic function; `[]` gives one λ for all. By default each
   * product has its own λ instead.
   */
  features: z.array(z.string()).max(200).optional(),
  /**
   * Whether visits without a purchase were left out of the log. It needs `features`, and must be
   * stated if the log has 30 or more visits and all have a purchase.
   */
  onlyBuyers: z.boolean().optional(),
  /** Holds q at this value, and does not estimate it. */
  continueViewing: z.number().gt(0).max(1).optional(),
  /** Holds s at this value, and does not estimate it. */
  continueBuying: z.number().min(0).max(1).optional(),
  ...runOptions,
});

export type PurchaseFitOptions = z.input<typeof schema>;
type Settings = z.output<typeof schema>;

function checkSelection({ start, bought, surelyViewed }: Lists, onlyBuyers?: boolean): void {
  if (sum(bought) === 0) throw new TwosidedError("not-identified", "The log has no purchases.");
  const others = surelyViewed.filter(
    (_, v) => !bought.subarray(start[v], start[v + 1]).includes(1),
  );
  if (onlyBuyers && others.length > 0) {
    throw invalidData(`"onlyBuyers" is set, but ${others.length} visits have no purchase.`);
  }
  if (onlyBuyers === undefined && others.length === 0 && surelyViewed.length >= SUSPECT_VISITS) {
    throw invalidData(
      'Every visit has a purchase. Set "onlyBuyers" to true if the others were left out of the log, or to false if there were none.',
    );
  }
}

function makeTerms(table: Table, lists: Lists, settings: Settings): PurchaseTerms {
  const { features, onlyBuyers, product } = settings;
  const likelihood = new LogLikelihood(lists, onlyBuyers);
  if (features) return new FeatureTerms(likelihood, table, features);
  if (onlyBuyers) {
    throw new TwosidedError(
      "unsupported",
      '"onlyBuyers" needs the option "features", which may be [].',
    );
  }
  return new ProductTerms(likelihood, readProducts(table, product, lists));
}

/**
 * Fits the consumer model to a log by maximum likelihood, with or without the number viewed.
 * Standard errors come from the observed information, and take visits to be independent.
 */
export async function fitPurchaseModel(
  log: TableInput,
  options: PurchaseFitOptions,
): Promise<PurchaseFit> {
  const settings = parseOptions("fitPurchaseModel", schema, options);
  const { signal, onProgress } = settings;
  signal?.throwIfAborted();
  const table = toTable(log);
  const lists = readLists(table, settings);
  checkSelection(lists, settings.onlyBuyers);
  const terms = makeTerms(table, lists, settings);

  const names = ["continueViewing", "continueBuying", ...terms.names];
  const given = [settings.continueViewing, settings.continueBuying];
  const inside = given.map((value) =>
    value === undefined ? value : clamp(value, MARGIN, 1 - MARGIN),
  );
  const lower = names.map((_, i) => (i < 2 ? (inside[i] ?? MARGIN) : -Infinity));
  const upper = names.map((_, i) => (i < 2 ? (inside[i] ?? 1 - MARGIN) : Infinity));
  const objective = async (point: Float64Array): Promise<ObjectiveValue> => {
    if (signal) await pause(signal);
    const { logLikelihood, slopes } = terms.evaluate(point);
    return { value: -logLikelihood, gradient: Float64Array.from(slopes, (slope) => -slope) };
  };
  const { point, value, gradient, atBound } = await climb(objective, [0.8, 0.5, ...terms.start], {
    lower,
    upper,
    maxStep: names.map((_, i) => (i < 2 ? 0.15 : 1)),
    noise: 1e-12 * lists.rows.length,
    signal,
    onIteration: (done) => onProgress?.({ stage: "fit", done }),
  });

  // A term that rests on a bound without pressing on it may be on a ridge, so it is examined too.
  const isHeld = (i: number): boolean =>
    given[i] !== undefined || (atBound[i] && Math.abs(gradient[i]) > 1e-3);
  const free = names.map((_, i) => i).filter((i) => !isHeld(i));
  const shared = findCovariance(terms, names, point, free, [lower, upper]);
  const { coefficients, products, hasExactErrors } = terms.describe(shared);
  const newtonStep = multiply(shared.covariance, gradient);
  const continuation = [0, 1].map((i): CoefficientWithStatus<null> => {
    const term = names[i];
    if (given[i] !== undefined)
      return { term, estimate: given[i], stdError: null, status: "fixed" };
    if (atBound[i])
      return { term, estimate: Math.round(point[i]), stdError: null, status: "boundary" };
    const stdError = Math.sqrt(shared.covariance[i * names.length + i]);
    return { term, estimate: point[i], stdError, status: "estimated" };
  });
  return {
    ...SAVED_FIT,
    continueViewing: continuation[0].estimate as number,
    continueBuying: continuation[1].estimate as number,
    coefficients: [...continuation, ...coefficients],
    products,
    hasExactErrors,
    logLikelihood: -value,
    converged: terms.isSolved && dot(gradient, newtonStep) < 1e-4,
    visits: lists.surelyViewed.length,
    provenance: provenanceOf("fitPurchaseModel", settings),
  };
}
