// A fit to the searches in random order, whose design comes from the whole log.
import { indicesWhere, sharedCopy, takeRows, TwosidedError, type Table } from "@twosided/core-math";
import { gather } from "@twosided/core-math/internal";
import type { LearnedQuality, Quality } from "../design/quality";
import { groupSearches, type Searches } from "../design/searches";
import type { FitSettings } from "./options";

export interface Subset {
  table: Table;
  searches: Searches;
  /** For each place in these searches, its place in the whole log's. */
  places: Int32Array;
}

export function randomOrderSubset(
  whole: Pick<Subset, "table" | "searches">,
  isRandom: Float64Array,
  settings: FitSettings,
  together: string[],
): Subset {
  if (!isRandom.includes(1)) {
    throw new TwosidedError(
      "invalid-option",
      'fitSearchDemand: subset "randomOrder" needs a "randomOrder" column that marks some searches.',
    );
  }
  const { rows, start } = whole.searches;
  const isKept = new Uint8Array(rows.length);
  isRandom.forEach((flag, search) => isKept.fill(flag, start[search], start[search + 1]));
  const kept = indicesWhere(rows.length, (at) => isKept[at] === 1);
  const table = takeRows(whole.table, gather(rows, kept));
  const searches = groupSearches(table, settings, together);
  return { table, searches, places: gather(kept, searches.rows) };
}

export function qualityAt({ proxies, effects }: Quality, places: Int32Array): Quality {
  const take = (column: Float64Array): Float64Array =>
    sharedCopy(Float64Array, gather(column, places));
  return { proxies: proxies.map(take), effects: effects.map(take) };
}

/** Every product stays. One that was never shown in random order keeps its prior. */
export function learnedAt(quality: LearnedQuality, places: Int32Array): LearnedQuality {
  const { catalogue, firstStage } = quality;
  const taken = { ...quality };
  if (catalogue) {
    const product = gather(catalogue.product, places);
    const shown = new Int32Array(catalogue.ids.length);
    for (const j of product) shown[j]++;
    taken.catalogue = { ids: catalogue.ids, product, shown };
  }
  if (firstStage) {
    const regressors = firstStage.regressors.map((column) => gather(column, places));
    taken.firstStage = { ...firstStage, regressors };
  }
  return taken;
}
