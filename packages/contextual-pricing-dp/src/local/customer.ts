import { Random, TwosidedError, type Provenance } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { Explorer } from "../epochs/explorer";
import { modelShape } from "../learner";
import { Model, type Features, type ModelOptions } from "../model";
import type { PrivacyReport } from "../policy";
import { checkedCurve } from "../price-curve";
import { epsilonOption } from "../privacy/accounting";
import { newKey, SecretStreams } from "../privacy/secret-stream";
import { provenanceOf } from "../provenance";
import { openState, sealState, type SealedState } from "../sealed-state";
import { readBroadcast, type Broadcast, type LocalReport } from "./messages";
import { LocalProtocol } from "./protocol";

export interface LocalCustomerOptions<Context> extends ModelOptions<Context> {
  epsilon: number;
  /** Makes the noise repeatable, and so removes the privacy. For simulations only. */
  insecureSeed?: number;
}

/** The half of locally private pricing that runs on one customer's device. */
export interface LocalCustomer<Context> {
  /** Her price. It depends on her profile, which is why it is computed here. */
  quote(context: Context, broadcast: Broadcast): number;
  /** Her one report, made with the latest broadcast. Every later call returns that same report. */
  report(
    visit: { context: Context; price: number; demand: number },
    broadcast: Broadcast,
  ): LocalReport;
  readonly privacy: PrivacyReport;
  readonly provenance: Provenance;
  /** For `loadLocalCustomer`. Keep it on the device: a new customer object has a new budget. */
  secretState(): SealedState;
}

const FORMAT = "twosided/local-pricing-customer-secret";
const schema = z.strictObject({
  ...modelShape,
  epsilon: epsilonOption,
  insecureSeed: z.int().optional(),
});

interface Saved {
  options: object;
  key: string;
  sent: LocalReport | null;
}

function build<Context>(given: unknown, saved?: Saved): LocalCustomer<Context> {
  const options = parseOptions("localCustomer", schema, given);
  const { epsilon, priceRange, insecureSeed } = options;
  const model = new Model(options);
  const curve = checkedCurve(options, model);
  const key = saved?.key ?? newKey(insecureSeed);
  const streams = new SecretStreams(key);
  let sent = saved?.sent ?? null;
  return {
    quote(context, broadcast) {
      const plan = readBroadcast(broadcast, model.dimension);
      // Asking again within an epoch gives the same price.
      const random = Random.fromSeed(streams.open(`exploration ${plan.epoch}`).next());
      return new Explorer(model, priceRange).price(plan, curve.of(context), random);
    },
    report({ context, price, demand }, broadcast) {
      const plan = readBroadcast(broadcast, model.dimension);
      model.checkDemand(demand);
      if (!(typeof price === "number" && price >= priceRange[0] && price <= priceRange[1])) {
        throw new TwosidedError(
          "invalid-data",
          `"price" must be a number from ${priceRange.join(" to ")}.`,
        );
      }
      const visit = {
        features: curve.of(context).at(price),
        magnitudes: curve.magnitudes(),
        demand,
      };
      if (!sent) {
        const { values, words } = new LocalProtocol(model, epsilon).randomise(
          plan,
          visit,
          streams,
          "report",
        );
        const id = [0, 1, 2].map(() => words.next().toString(36)).join("-");
        sent = { id, epoch: plan.epoch, values: [...values] };
      }
      return structuredClone(sent);
    },
    get privacy() {
      return {
        epsilon,
        delta: 0,
        spent: { epsilon: sent ? epsilon : 0, delta: 0 },
        secure: insecureSeed === undefined,
      };
    },
    get provenance() {
      return structuredClone(provenanceOf("localCustomer", options));
    },
    secretState: () => sealState(FORMAT, { options, key, sent } satisfies Saved),
  };
}

/** Starts one customer's half. All that she sends is ε-private, whatever the seller broadcasts. */
export function localCustomer<Context>(
  options: LocalCustomerOptions<Context>,
): LocalCustomer<Context> {
  return build(options);
}

/** Resumes a customer from her `secretState()`, as text or parsed. */
export function loadLocalCustomer<Context>(
  saved: unknown,
  functions: { features: Features<Context> },
): LocalCustomer<Context> {
  const state = openState<Saved>(FORMAT, saved);
  return build({ ...state.options, features: functions?.features }, state);
}
