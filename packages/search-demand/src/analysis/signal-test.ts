// A score test of whether price weighs the same on the list as it does after a click.
// Symbols: docs/notation.md#sequential-search.
import {
  groupRows,
  normalCdf,
  sum,
  toTable,
  TwosidedError,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import { addScaled, dot, groupMeans } from "@twosided/core-math/internal";
import { layOut, PRICE } from "../design/layout";
import { catalogueOf } from "../design/products";
import { numbersByPlace } from "../design/searches";
import type { Parts } from "../model/parts";
import { provenanceOf } from "../provenance";
import { assessLog, type AssessDefaults } from "./assess";

export interface SignalTest {
  /** Standard normal if price has one effect. Positive if it deters purchases more than clicks; NaN if no product has two prices. */
  statistic: number;
  /** Two-sided. */
  pValue: number;
  /** At the 1% level. */
  detected: boolean;
  /** How much too high the price coefficient is for what consumers do after a click, as a share of its size. */
  relativeBias: number;
  provenance: Provenance;
}

const LEVEL = 0.01;

/**
 * With d a row's price less its product's mean, a consumer's scores are s = Σ d ∂ℓ/∂seen for the price
 * coefficient, and r = Σ d ∂ℓ/∂revealed for a further effect γ after a click. With w her weight, b the
 * weighted slope of r on s and e = r − b s, one Newton step gives γ = Σ w e / Σ w e², and moves the price
 * coefficient by −b γ. The statistic is −Σ w e / √(Σ w² e²).
 */
export function testPriceSignal(
  parts: Parts,
  defaults: AssessDefaults,
  log: TableInput,
): SignalTest {
  const { design, structure } = parts;
  if (!design.products || design.price === null) {
    throw new TwosidedError(
      "unsupported",
      'testPriceSignal needs a model that was fitted with a "product" and a "price".',
    );
  }
  const table = toTable(log);
  const { state, searches, pass } = assessLog(parts, defaults, table);
  pass();
  const { product } = catalogueOf(table, searches.rows, design.products.column);
  const price = numbersByPlace(table, searches, design.price);
  const usual = groupMeans(price, groupRows({ product }, "product"));
  // The mean of one price can differ from it by rounding.
  const change = price.map((value, row) =>
    Math.abs(value - usual[row]) > 1e-9 * Math.abs(value) ? value - usual[row] : 0,
  );
  const firstRows = state.units.map((search) => searches.start[search]);
  const byConsumer = (scores: Float64Array, unit: number): Float64Array =>
    Float64Array.from(firstRows.subarray(1), (end, consumer) => {
      const first = firstRows[consumer];
      return dot(change.subarray(first, end), scores.subarray(first, end)) / unit;
    });
  const onList = byConsumer(state.rowScores[0], structure[layOut(design).lambda]);
  const further = byConsumer(state.rowScores[1], 1);

  const weigh = (scores: Float64Array): Float64Array =>
    scores.map((value, consumer) => value * state.actions.weight[state.units[consumer]]);
  const slope = dot(weigh(further), onList) / dot(weigh(onList), onList);
  addScaled(further, onList, -slope);
  const weighted = weigh(further);
  const score = sum(weighted);
  const information = dot(weighted, further);
  const statistic = -score / Math.sqrt(dot(weighted, weighted));
  const pValue = 2 * normalCdf(-Math.abs(statistic));
  return {
    statistic,
    pValue,
    detected: pValue < LEVEL,
    relativeBias: ((slope - 1) * score) / information / Math.abs(structure[PRICE]),
    provenance: provenanceOf("test of price as a signal", {}),
  };
}
