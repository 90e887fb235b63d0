import { toTable, TwosidedError, groupRows, type TableInput } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { evaluationSchema } from "../measure/evaluate";
import { measureQuality, type QualityRow } from "../measure/quality";
import { withStart, type PlatformModel } from "./model";
import { heightOnPage, readShownLists, type ShownLists } from "./shown-lists";

/** How well scores reproduce the order shown, with a gain that falls linearly down each list. */
export function orderQuality(
  lists: ShownLists,
  scores: Record<string, ArrayLike<number>>,
): QualityRow[] {
  const list = new Int32Array(lists.rows.length);
  lists.rows.forEach((row, at) => (list[row] = lists.groupOf[at]));
  const settings = evaluationSchema.parse({ query: "list", label: "height", gain: "linear" });
  return measureQuality({ list, height: heightOnPage(lists) }, scores, settings).rows;
}

const schema = z.strictObject({
  slot: z.string(),
  /** More rows for the table, such as the scores of a model trained on all folds. */
  others: z.record(z.string(), z.custom<ArrayLike<number>>()).default({}),
});
export type PlatformQualityOptions = z.input<typeof schema>;

/** Kaye's table of fit on new queries: a random order, each fold's trees, their mean, the platform model. */
export function platformQuality(
  platform: PlatformModel,
  heldOut: TableInput,
  options: PlatformQualityOptions,
): QualityRow[] {
  const { slot, others } = parseOptions("platformQuality", schema, options);
  const table = toTable(heldOut);
  const { trees } = platform;
  const seen = groupRows(table, trees.query).ids.find((id) => trees.foldOf(id) >= 0);
  if (seen !== undefined) {
    throw new TwosidedError(
      "invalid-data",
      `platformQuality needs new queries, but the model was trained on query ${seen}.`,
    );
  }
  return orderQuality(readShownLists(table, { query: trees.query, slot }), {
    ...others,
    ...Object.fromEntries(
      trees.rankers.map((ranker, fold) => [
        `fold ${fold + 1}`,
        withStart(platform, table, ranker.predict(table)),
      ]),
    ),
    ensemble: withStart(platform, table, trees.predict(table)),
    platform: platform.predict(table),
  });
}
