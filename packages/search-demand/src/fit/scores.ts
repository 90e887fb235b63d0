import { gather } from "@twosided/core-math/internal";
import type { Catalogue } from "../design/products";
import type { EffectRows } from "../effects/rows";
import type { KernelState } from "../likelihood/kernel";

/** The rows through which product effects meet the likelihood of search. */
export function effectRows(
  state: KernelState,
  meanWeight: number,
  catalogue?: Catalogue,
): EffectRows {
  const { listing, units, actions, rowScores } = state;
  return {
    productCount: catalogue?.ids.length ?? 0,
    product: catalogue?.product ?? new Int32Array(0),
    unitStart: gather(listing.start, units),
    weight: gather(actions.weight, units.subarray(0, -1)).map((weight) => weight / meanWeight),
    effects: listing.effects,
    scores: rowScores,
  };
}

/**
 * Each unit's score in the last pass, by coordinate.
 * @param moves how each coordinate moves each cell
 */
export function readScores(
  { unitScores, units }: KernelState,
  moves: Float64Array[],
): Float64Array {
  const count = units.length - 1;
  const size = moves.length;
  const width = unitScores.length / count;
  const links = moves.flatMap((move, k) =>
    [...move.keys()].filter((cell) => move[cell] !== 0).map((cell) => [k, cell]),
  );
  const coordinate = Int32Array.from(links, ([k]) => k);
  const cell = Int32Array.from(links, ([, own]) => own);
  const slope = Float64Array.from(links, ([k, own]) => moves[k][own]);
  const scores = new Float64Array(count * size);
  for (let unit = 0; unit < count; unit++) {
    for (let link = 0; link < slope.length; link++)
      scores[unit * size + coordinate[link]] += slope[link] * unitScores[unit * width + cell[link]];
  }
  return scores;
}
