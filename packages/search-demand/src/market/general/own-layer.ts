import type { Layer, Layers } from "../layers";

const PARTS = ["expected", "actual", "rowCost", "rankBelief", "slotCost"] as const;

/** The layer of one consumer's own coefficients, less the constant of search cost. */
export class OwnLayer {
  /** Only the rows last mixed are up to date. */
  readonly own: Layer;

  constructor(private readonly layers: Layers) {
    this.own = layers.random.length > 0 ? structuredClone(layers.mean) : layers.mean;
  }

  /** @param departures hers, from the mean of each random coefficient */
  mix(departures: Float64Array, from: number, length: number): void {
    const { own } = this;
    const { mean, random } = this.layers;
    if (random.length === 0) return;
    for (const part of PARTS) {
      const total = own[part];
      total.set(mean[part].subarray(from, from + length), from);
      for (const { taste, layer } of random) {
        const column = layer[part];
        for (let at = from; at < from + length; at++) total[at] += departures[taste] * column[at];
      }
    }
    own.priceBelief = mean.priceBelief;
    for (const { taste, layer } of random) own.priceBelief += departures[taste] * layer.priceBelief;
  }
}
