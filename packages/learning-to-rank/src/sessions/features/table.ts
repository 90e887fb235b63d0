import type { Table } from "@twosided/core-math";
import type { EventDiagnostics } from "../log/diagnostics";
import { OPEN } from "../log/event-log";
import type { Memory } from "../memory/memory";
import { ListBuilder } from "./lists";

/** Columns with a row for each item of each clickout's list. The clickouts are in order of time. */
export interface SessionFeatures {
  /** The clickout's row in the log, from 0. */
  row: Int32Array;
  item: string[];
  /** 1 or 0; NaN in a clickout with an empty reference. */
  clicked: Float32Array;
  /** NaN is missing. */
  features: Record<string, Float32Array>;
  diagnostics: EventDiagnostics;
}

/** The features of every clickout. The memory learns the events. */
export function tabulateFeatures(memory: Memory, table: Table): SessionFeatures {
  const log = memory.encode(table);
  const size = log.countImpressions(log.clickouts);
  const builder = new ListBuilder(memory, size, log.diagnostics);
  const columns = {
    row: new Int32Array(size),
    item: [] as string[],
    clicked: new Float32Array(size),
  };
  for (const { clickout } of memory.replay(log)) {
    builder.add(clickout);
    for (const item of clickout.page.items) {
      const at = columns.item.push(memory.vocabulary.items.id(item)) - 1;
      columns.row[at] = clickout.row;
      columns.clicked[at] = clickout.item === OPEN ? NaN : +(item === clickout.item);
    }
  }
  return { ...columns, features: builder.finish().features, diagnostics: log.diagnostics };
}
