import { TwosidedError } from "@twosided/core-math";
import { readSaved, type SavedFormat } from "@twosided/core-math/internal";
import { z } from "zod";
import { digest } from "./privacy/secret-stream";

/** Everything needed to resume, as JSON. Never publish one whose format ends in "-secret". */
export interface SealedState extends SavedFormat {
  state: string;
  checksum: string;
}

const schema = z.object({ state: z.string(), checksum: z.string() });

export function sealState(format: string, fields: object): SealedState {
  const state = JSON.stringify(fields, (_, value) =>
    value instanceof Float64Array ? { float64: Array.from(value) } : value,
  );
  return { format, formatVersion: 1, state, checksum: digest(state) };
}

/** A damaged state could forget who has been learned from, so it is refused whole. */
export function openState<State>(format: string, saved: unknown): State {
  const { state, checksum } = readSaved(saved, { format, formatVersion: 1 }, schema);
  if (digest(state) !== checksum) {
    throw new TwosidedError(
      "invalid-data",
      `This saved "${format}" is damaged: its checksum differs.`,
    );
  }
  return JSON.parse(state, (_, value) =>
    value?.float64 ? Float64Array.from(value.float64) : value,
  );
}
