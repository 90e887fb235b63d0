import {
  groupRows,
  normalQuantile,
  toTable,
  type Interval,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import { dot, levelOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { provenanceOf } from "../provenance";
import { evidenceOptions, fitPropensities, propensitiesOf } from "./fit";
import { ASSUMPTIONS, type Method } from "./methods";

const schema = z.strictObject({
  query: z.string(),
  /** A row counts as clicked if its label is above 0. */
  label: z.string(),
  /** A column of the slots in which rows were shown, from 1. */
  slot: z.string(),
  ...evidenceOptions,
  level: levelOption,
});
export type PropensityOptions = z.input<typeof schema>;

export interface PropensityEstimate {
  method: Method;
  /** What must hold for the estimates to be right. No interval allows for its failing. */
  assumption: string;
  /** The chance that slot n + 1 is seen, relative to the first slot's. NaN for a slot that was never filled. */
  propensities: number[];
  /** A row for each estimate, with the rows and clicks that it rests on. A pool goes by its first slot. */
  slots: (Interval & { slot: number; rows: number; clicks: number })[];
  /** The covariance of the estimates' logs, in the order of `slots`. */
  logCovariance: number[][];
  provenance: Provenance;
}

/**
 * Estimates how likely each slot is to be seen, if a row's chance of a click is its slot's
 * propensity times its own appeal. It maximises Poisson's likelihood, given the clicks of each
 * search or product (Hausman, Hall and Griliches 1984). The intervals take searches as independent,
 * and allow any dependence within one.
 *
 * It refuses over 200 estimates, a slot with under about four useful clicks, products that never
 * link a slot to the first, and features that explain over 98% of the variation in log slot.
 */
export function estimatePropensities(
  data: TableInput,
  options: PropensityOptions,
): PropensityEstimate {
  const settings = parseOptions("estimatePropensities", schema, options);
  const table = toTable(data);
  const fit = fitPropensities(table, groupRows(table, settings.query), settings);
  const errors = fit.slots.map((slot) => fit.errors(fit.slots.map((other) => +(other === slot))));
  const logCovariance = errors.map((own) => errors.map((other) => dot(own, other)));
  const reach = normalQuantile((1 + settings.level) / 2);
  return {
    method: fit.method,
    assumption: ASSUMPTIONS[fit.method],
    propensities: propensitiesOf(fit),
    slots: fit.slots.map((slot, at) => {
      const estimate = Math.exp(fit.logs[at]);
      const logError = Math.sqrt(logCovariance[at][at]);
      return {
        slot,
        estimate,
        stdError: estimate * logError,
        lower: estimate * Math.exp(-reach * logError),
        upper: estimate * Math.exp(reach * logError),
        rows: fit.rows[at],
        clicks: fit.clicks[at],
      };
    }),
    logCovariance,
    provenance: provenanceOf("propensities of slots", settings),
  };
}
