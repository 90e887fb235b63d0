/**
 * What the steps so far have shown of each condition's fall in its own price. Under a trained ranker a
 * condition is rough, and where its tangent is flat, Newton's step leaps over the root again and again.
 * Among hundreds of sellers some always do, and their leaps move the others. A chord keeps them in.
 */
export class Chords {
  /** By product: the least curvature that a measurement may give. */
  private readonly floors: Float64Array;

  /** @param known the curvature at which a nearby search ended */
  constructor(products: number, known?: Float64Array) {
    this.floors = known?.map((value) => value / 2) ?? new Float64Array(products);
  }

  /** @param ratio the condition after a step, over that before it */
  learn(curvature: Float64Array, j: number, chord: number, ratio: number, least: number): void {
    if (ratio < 0) this.floors[j] = curvature[j] = chord;
    else if (ratio > 0.3) {
      curvature[j] = Math.max(chord, curvature[j] / 2, least);
      this.floors[j] /= 2;
    }
  }

  bound(curvature: Float64Array): void {
    for (let j = 0; j < curvature.length; j++)
      curvature[j] = Math.max(curvature[j], this.floors[j]);
  }
}
