import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils";
import { TwosidedError } from "@twosided/core-math";
import { readSaved, type Migrations, type SavedFormat } from "@twosided/core-math/internal";
import { z } from "zod";

/** Everything needed to resume, as JSON. Never publish one whose format ends in "-secret". */
export interface SealedState extends SavedFormat {
  state: string;
  checksum: string;
}

const schema = z.object({ state: z.string(), checksum: z.string() });

function digest(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)));
}

function seal(fields: object): z.output<typeof schema> {
  const state = JSON.stringify(fields, (_, value) =>
    value instanceof Float64Array ? { float64: Array.from(value) } : value,
  );
  return { state, checksum: digest(state) };
}

/** A damaged state could forget who has been learned from, so it is refused whole. */
function unseal<State>({ state, checksum }: z.output<typeof schema>, name: string): State {
  if (digest(state) !== checksum)
    throw new TwosidedError("invalid-data", `${name} is damaged: its checksum differs.`);
  return JSON.parse(state, (_, value) =>
    value?.float64 ? Float64Array.from(value.float64) : value,
  );
}

export function sealState(header: SavedFormat, fields: object): SealedState {
  return { ...header, ...seal(fields) };
}

export function openState<State>(
  expected: SavedFormat & { migrations?: Migrations },
  saved: unknown,
): State {
  return unseal(readSaved(saved, expected, schema), `This saved "${expected.format}"`);
}

/** A migration of what lies under the seal. */
export function underSeal<Old>(migrate: (state: Old) => object): Migrations[number] {
  return (fields) => seal(migrate(unseal(schema.parse(fields), "its state")));
}
