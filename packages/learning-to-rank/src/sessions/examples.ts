import { TwosidedError, type RunOptions, type Table } from "@twosided/core-math";
import { pause } from "@twosided/core-math/internal";
import { ListBuilder, type Examples } from "./features/lists";
import type { EventDiagnostics } from "./log/diagnostics";
import type { EventLog } from "./log/event-log";
import type { Memory } from "./memory/memory";

export interface ExampleOptions extends RunOptions {
  maxClickouts: number;
  clickouts: "all" | "last";
}

const MIN_EXAMPLES = 10;

/** The rows to train on: all usable ones, or an even spread of the later ones, whose counts are riper. */
function chooseRows(log: EventLog, wanted: Int32Array, most: number): Int32Array {
  const usable = wanted.filter((row) => {
    const { position, page } = log.clickout(row);
    return position >= 0 && page.items.length > 1;
  });
  if (usable.length <= most) return usable;
  const pool = usable.subarray(-Math.max(most, usable.length >> 1));
  return Int32Array.from({ length: most }, (_, i) => pool[Math.floor((i * pool.length) / most)]);
}

/** Has the memory learn the whole log, and takes the features of the training clickouts on the way. */
export async function learnExamples(
  memory: Memory,
  table: Table,
  options: ExampleOptions,
): Promise<{ examples: Examples; diagnostics: EventDiagnostics }> {
  const log = memory.encode(table);
  const { maxClickouts, onProgress } = options;
  const rows = chooseRows(log, log.select(options.clickouts), maxClickouts);
  if (rows.length < MIN_EXAMPLES) {
    const { clickouts, openClickouts, clickedItemNotListed, unknownActions } = log.diagnostics;
    const strangers = Object.keys(unknownActions).slice(0, 5);
    throw new TwosidedError(
      "invalid-data",
      `Training needs ${MIN_EXAMPLES} clickouts on an item in a list of two or more, and has ${rows.length}. ` +
        `Of the log's ${clickouts} clickouts, ${openClickouts} have no reference and ${clickedItemNotListed} name an item outside their list.` +
        (strangers.length > 0 ? ` The option actions lacks "${strangers.join('", "')}".` : ""),
    );
  }
  const builder = new ListBuilder(memory, log.countImpressions(rows), log.diagnostics);
  const clicked = new Int32Array(rows.length);
  let done = 0;
  let taken = 0;
  for (const { clickout } of memory.replay(log)) {
    if (done++ % 8192 === 0) {
      onProgress?.({ stage: "clickouts", done: done - 1, total: log.clickouts.length });
      await pause(options.signal);
    }
    if (clickout.row !== rows[taken]) continue;
    builder.add(clickout);
    clicked[taken++] = clickout.position;
  }
  return { examples: { ...builder.finish(), clicked }, diagnostics: log.diagnostics };
}
