// Quality that the log does not show: the columns that stand in for it, and products' own effects.
import { mean, sharedCopy, TwosidedError, type Table } from "@twosided/core-math";
import type { Design } from "./design";
import { fitFirstStage, priceResiduals, type FittedFirstStage } from "./first-stage";
import type { QualityOptions } from "./options";
import {
  catalogueOf,
  findIds,
  fixedFeatures,
  learnPriorTerms,
  priorValues,
  qualityColumns,
  withinShare,
  type Catalogue,
  type FixedFeature,
  type Part,
  type Trait,
} from "./products";
import { flagBySearch, numbersByPlace, type Searches } from "./searches";
import { encode, learnEncoder, termNames } from "./terms";

/** With less of its variance within products, price counts as fixed for each. */
export const LEAST_PRICE_SHARE = 1e-4;
/** A feature that changes less, such as a review score, is compared between products. */
const LEAST_FEATURE_SHARE = 0.05;

const PRICE_RESIDUAL = "priceResidual";

/** By place in the lists. */
export interface Quality {
  /** A column for each of {@link proxyNames}: those that are seen, then those that are revealed. */
  proxies: Float64Array[];
  /** None without products. Otherwise the effect that is seen, over λ, and the one that is revealed. */
  effects: Float64Array[];
}

/** What a fit needs beyond the design. */
export interface LearnedQuality {
  catalogue?: Catalogue;
  /** By prior term and product. */
  priors: Float64Array[];
  /** The visible ones. */
  fixed?: FixedFeature[];
  firstStage?: FittedFirstStage;
  priceWithinShare: number;
}

export function proxyNames({ firstStage, products }: Design, part: Part): string[] {
  return [
    ...(firstStage && part === "seen" ? [PRICE_RESIDUAL] : []),
    ...(products?.terms ?? []).flatMap((term) =>
      term.part === part ? `${part}:${term.name}` : [],
    ),
  ];
}

/** Log rank less its list's mean, in default order, and zero in random order. It shows what the platform knew. */
function defaultRanks(table: Table, searches: Searches, design: Design): Float64Array {
  const ranks = searches.rank.map(Math.log);
  flagBySearch(table, searches, design.randomOrder).forEach((isRandom, search) => {
    const own = ranks.subarray(searches.start[search], searches.start[search + 1]);
    const centre = mean(own);
    for (let i = 0; i < own.length; i++) own[i] = isRandom ? 0 : own[i] - centre;
  });
  return ranks;
}

function variesInSearches(column: Float64Array, { start, ids }: Searches): boolean {
  return ids.some((_, search) =>
    column.subarray(start[search], start[search + 1]).some((x) => x !== column[start[search]]),
  );
}

function featureTraits(
  features: Float64Array[],
  searches: Searches,
  design: Design,
  catalogue: Catalogue,
): Trait[] {
  const visibleCount = termNames(design.visible).length;
  return termNames([...design.visible, ...design.hidden]).map((name, k): Trait => {
    const column = features[k];
    const isFixed = withinShare(column, catalogue) < LEAST_FEATURE_SHARE;
    if (!variesInSearches(column, searches)) return { name, column, isFixed, parts: [] };
    // A fixed feature's own coefficient already plays this role in one of the parts.
    const other = k < visibleCount ? "revealed" : "seen";
    return { name, column, isFixed, parts: isFixed ? [other] : ["seen", "revealed"] };
  });
}

/** Adds the first stage and the terms of the effects' prior mean to a design. */
export function learnQuality(
  table: Table,
  searches: Searches,
  design: Design,
  { product, instruments = [] }: QualityOptions,
): LearnedQuality {
  if (product === undefined && instruments.length === 0)
    return { priors: [], priceWithinShare: NaN };
  if (design.price === null && instruments.length > 0) {
    throw new TwosidedError("invalid-option", '"instruments" need a "price".');
  }
  const { rows } = searches;
  const price =
    design.price === null
      ? new Float64Array(rows.length)
      : numbersByPlace(table, searches, design.price);
  const features = encode(table, [...design.visible, ...design.hidden], rows);
  const catalogue = product === undefined ? undefined : catalogueOf(table, rows, product);
  const encoders = instruments.map((term) => learnEncoder(table, term));
  const columns = [...features, ...encode(table, encoders, rows)];
  const firstStage =
    encoders.length > 0 ? fitFirstStage(price, columns, encoders, catalogue) : undefined;
  if (firstStage) {
    const { slopes, intercept, intercepts } = firstStage;
    design.firstStage = { instruments: encoders, slopes, intercept, intercepts };
  }
  if (product === undefined || !catalogue) return { priors: [], firstStage, priceWithinShare: NaN };

  const priceWithinShare = withinShare(price, catalogue);
  const isPooled = firstStage !== undefined && firstStage.intercept !== null;
  // Where price is compared between products, its mean and the ranks that it caused may not be held fixed.
  const isWithin = !isPooled && priceWithinShare >= LEAST_PRICE_SHARE;
  const isRandom = flagBySearch(table, searches, design.randomOrder);
  const usesRanks =
    design.slot !== null &&
    isRandom.includes(0) &&
    isRandom.includes(1) &&
    (isWithin || design.price === null);
  const both: Part[] = ["seen", "revealed"];
  const traits: Trait[] = [
    isPooled
      ? {
          name: PRICE_RESIDUAL,
          column: priceResiduals(firstStage, price, columns),
          parts: ["revealed"],
          isFixed: false,
        }
      : { name: design.price ?? "", column: price, parts: isWithin ? both : [], isFixed: false },
    ...featureTraits(features, searches, design, catalogue),
    {
      name: "defaultRank",
      column: defaultRanks(table, searches, design),
      parts: usesRanks ? both : [],
      isFixed: false,
    },
  ];
  const terms = learnPriorTerms(traits, catalogue);
  design.products = { column: product, terms, ids: [], effects: [] };
  const priors = priorValues(
    terms,
    traits.map(({ column }) => column),
    catalogue,
  );
  const fixed = fixedFeatures(traits.slice(1, 1 + termNames(design.visible).length), catalogue);
  return { catalogue, priors, fixed, firstStage, priceWithinShare };
}

/** @param observedPrice the column of the prices that sellers set, which alone say anything of quality */
export function qualityOf(
  table: Table,
  searches: Searches,
  design: Design,
  observedPrice = design.price,
): Quality {
  const { firstStage, products } = design;
  if (!firstStage && !products) return { proxies: [], effects: [] };
  const { rows } = searches;
  const catalogue = products && catalogueOf(table, rows, products.column);
  const known = catalogue ? findIds(catalogue.ids, products.ids) : [];
  const zeros = new Float64Array(rows.length);
  const readsPrice = observedPrice !== null && (firstStage || known.includes(-1));
  const price = readsPrice ? numbersByPlace(table, searches, observedPrice) : zeros;
  const features = encode(table, [...design.visible, ...design.hidden], rows);
  const residuals = [];
  if (firstStage) {
    const columns = [...features, ...encode(table, firstStage.instruments, rows)];
    const found = priceResiduals(firstStage, price, columns, catalogue && { catalogue, known });
    residuals.push(sharedCopy(Float64Array, found));
  }
  if (!catalogue) return { proxies: residuals, effects: [] };
  // After the fit, the order of a list is the caller's choice, and says nothing of a new product.
  const ranks = products.ids.length === 0 ? defaultRanks(table, searches, design) : zeros;
  const isPooled = firstStage !== undefined && firstStage.intercept !== null;
  const traits = [isPooled ? residuals[0] : price, ...features, ranks];
  const { priors, effects } = qualityColumns(products, traits, catalogue);
  return { proxies: [...residuals, ...priors], effects };
}
