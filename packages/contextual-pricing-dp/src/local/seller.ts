import { TwosidedError, type Provenance } from "@twosided/core-math";
import { dot, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { horizonOption } from "../learner";
import { boundsShape, Model, type PublicBounds } from "../model";
import { epsilonOption } from "../privacy/accounting";
import { provenanceOf } from "../provenance";
import { openState, sealState, type SealedState } from "../sealed-state";
import { reportSchema, writeBroadcast, type Broadcast, type LocalReport } from "./messages";
import { LocalProtocol, type Tally } from "./protocol";

export interface LocalSellerOptions extends PublicBounds {
  /** The number of reports expected. */
  horizon: number;
  /** The ε that customers use. It only tells the seller how noisy their reports are. */
  epsilon: number;
}

/** The seller's half of locally private pricing. It is never given a profile or a purchase. */
export interface LocalSeller {
  broadcast(): Broadcast;
  /** Returns false for a report that was counted before, or was made for an earlier epoch. */
  receive(report: LocalReport): boolean;
  readonly estimate: number[];
  readonly provenance: Provenance;
  /** For `loadLocalSeller`. It holds noisy reports only, and may be published. */
  toJSON(): SealedState & { provenance: Provenance };
}

const FORMAT = { format: "twosided/local-pricing-seller", formatVersion: 1 };
const schema = z.strictObject({ ...boundsShape, horizon: horizonOption, epsilon: epsilonOption });

interface Saved {
  options: LocalSellerOptions;
  tally: Tally;
  counted: string[];
}

function build(given: LocalSellerOptions, saved?: Saved): LocalSeller {
  const options = parseOptions("localSeller", schema, given);
  const protocol = new LocalProtocol(new Model(options), options.epsilon);
  const tally = saved?.tally ?? protocol.start(options.horizon);
  const { plan } = tally.progress;
  const counted = new Set(saved?.counted);
  const provenance = provenanceOf("localSeller", structuredClone(options));
  return {
    provenance,
    broadcast: () => writeBroadcast(plan),
    receive(report) {
      const { id, epoch, values } = parseOptions("receive", reportSchema, report);
      const { size, radius } = protocol.mechanism(epoch);
      if (
        epoch > plan.epoch ||
        values.length !== size ||
        dot(values, values) > radius ** 2 * (1 + 1e-9)
      ) {
        throw new TwosidedError(
          "invalid-data",
          `Report "${id}" does not fit this seller's epoch, model and epsilon.`,
        );
      }
      if (epoch < plan.epoch || counted.has(id)) return false;
      counted.add(id);
      protocol.receive(tally, values, options.horizon);
      if (plan.epoch > epoch) counted.clear();
      return true;
    },
    get estimate() {
      return [...plan.theta];
    },
    toJSON: () => ({
      ...sealState(FORMAT, { options, tally, counted: [...counted] } satisfies Saved),
      provenance,
    }),
  };
}

/** Starts the seller's half of locally private pricing. */
export function localSeller(options: LocalSellerOptions): LocalSeller {
  return build(options);
}

/** Resumes a seller from its `toJSON()`, as text or parsed. */
export function loadLocalSeller(saved: unknown): LocalSeller {
  const state = openState<Saved>(FORMAT, saved);
  return build(state.options, state);
}
