import { indicesWhere, sum, TwosidedError } from "@twosided/core-math";
import { encounter, type Parts } from "../model/parts";
import { clickChances } from "../model/predict";
import type { Prepared } from "./prepare";

/** With a larger share of clickless searches than this, a log is taken to be complete. */
const SUSPECT_SHARE = 0.02;

/**
 * A few stray clickless searches, as in a file that was cut, make a log of clicks look complete. They
 * are told from a log in which nearly everyone clicks by how many the fitted model expects.
 */
export function refuseStrayClickless({ sample, table, ids }: Prepared, parts: Parts): void {
  const { design, actions } = sample;
  const { clickStart } = actions;
  const clickless = indicesWhere(
    ids.length,
    (search) => clickStart[search] === clickStart[search + 1],
  );
  if (clickless.length === 0 || clickless.length > SUSPECT_SHARE * ids.length || !design.listShock)
    return;
  const expected = ids.length - sum(clickChances(parts, encounter(parts, table)));
  if (expected < 2 * clickless.length + 4 * Math.sqrt(Math.max(expected, 0))) return;
  const listed = Array.from(clickless.subarray(0, 8), (search) => ids[search]).join(", ");
  throw new TwosidedError(
    "invalid-data",
    `Only ${clickless.length} of ${ids.length} searches have no click (${listed}${clickless.length > 8 ? ", …" : ""}), where a complete log would have about ${Math.round(expected)}. If the log holds only searches with a click, remove these. If it is complete, pass sampling: "complete".`,
  );
}
