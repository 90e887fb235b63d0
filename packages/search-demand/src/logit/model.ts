import {
  toTable,
  type Provenance,
  type TableInput,
  type CoefficientWithStatus,
} from "@twosided/core-math";
import { readSaved, type Migrations } from "@twosided/core-math/internal";
import { z } from "zod";
import { summarise, type SummaryRow } from "../analysis/summary";
import { estimatesShape } from "../fit/result";
import { layOutChoices, logitDesignSchema } from "./choices";
import { Chooser } from "./kernel";
import { logitProductsSchema, type LogitEffect, type LogitProducts } from "./products";

const HEADER = { format: "twosided/logit", formatVersion: 2 };
/** Version 2 only adds fields, for products. */
const migrations: Migrations = { 1: (fields) => fields };

const stateSchema = z.object({
  design: logitDesignSchema,
  ...estimatesShape,
  products: logitProductsSchema.optional(),
  effectErrors: z.array(z.number()).optional(),
});
type State = z.output<typeof stateSchema>;

/** A conditional or mixed logit, in which consumers see everything at no cost. */
export class Logit {
  readonly coefficients!: CoefficientWithStatus[];
  readonly covariance!: number[][];
  readonly logLikelihood!: number;
  readonly converged!: boolean;
  readonly provenance!: Provenance;
  /** Only for a fit with product effects. */
  readonly products?: LogitProducts;
  readonly #state: State;

  /** Use `fitLogit` or `loadLogit`. */
  constructor(state: State) {
    const { coefficients, covariance, logLikelihood, converged, provenance } = (this.#state =
      state);
    Object.assign(this, { coefficients, covariance, logLikelihood, converged, provenance });
    this.products = state.products;
  }

  /** The chance that each row is chosen. */
  predict(lists: TableInput): { purchaseProbability: Float64Array } {
    const choices = layOutChoices(toTable(lists), this.#state.design);
    const { searches, units, draws } = choices;
    choices.parameters.set(this.coefficients.map(({ estimate }) => estimate));
    const chooser = new Chooser(choices);
    const purchaseProbability = new Float64Array(searches.rows.length);
    for (let unit = 0; unit + 1 < units.length; unit++) {
      for (let draw = 0; draw < draws; draw++) {
        chooser.draw(unit, draw);
        for (let search = units[unit]; search < units[unit + 1]; search++) {
          chooser.choose(search, choices.start[search]);
          for (let at = searches.start[search], j = 0; at < searches.start[search + 1]; at++, j++) {
            purchaseProbability[searches.rows[at]] += chooser.chances[j] / draws;
          }
        }
      }
    }
    return { purchaseProbability };
  }

  /** Empty for a model without products. */
  productEffects(): LogitEffect[] {
    const { design, effectErrors = [] } = this.#state;
    const { ids = [], effects = [] } = design.products ?? {};
    return ids.map((product, j) => ({
      product,
      effect: effects[2 * j],
      stdError: effectErrors[j],
    }));
  }

  summary(): SummaryRow[] {
    return summarise(this.coefficients);
  }

  toJSON(): typeof HEADER & State {
    return { ...HEADER, ...this.#state };
  }
}

/** Reads what `JSON.stringify(logit)` wrote, as text or parsed. */
export function loadLogit(saved: unknown): Logit {
  return new Logit(readSaved(saved, { ...HEADER, migrations }, stateSchema));
}
