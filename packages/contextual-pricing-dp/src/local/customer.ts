import { TwosidedError, type Provenance } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { Explorer } from "../epochs/explorer";
import { modelShape } from "../learner";
import { Model, type Features, type ModelOptions } from "../model";
import type { PrivacyReport } from "../policy-types";
import { checkedCurve } from "../price-curve";
import { epsilonOption } from "../privacy/accounting";
import { noiseSource, randomName } from "../privacy/noise";
import { provenanceOf } from "../provenance";
import { openState, sealState, type SealedState } from "../sealed-state";
import { coinOf, hashOf } from "../serving/coins";
import { anyPrice, drawPrice } from "../serving/lottery";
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
  /**
   * Her one report, made with the latest broadcast. Every later call returns that same report.
   * If `quote` refused her context, report with a null price: silence would tell the seller so.
   */
  report(
    visit: { context: Context; price: number | null; demand: number },
    broadcast: Broadcast,
  ): LocalReport;
  readonly privacy: PrivacyReport;
  readonly provenance: Provenance;
  /** For `loadLocalCustomer`. Keep it on the device: a new customer object has a new budget. */
  secretState(): SealedState;
}

const FORMAT = { format: "twosided/local-pricing-customer-secret", formatVersion: 1 };
const schema = z.strictObject({
  ...modelShape,
  epsilon: epsilonOption,
  insecureSeed: z.int().optional(),
});

interface Saved {
  options: object;
  /** Seeds her dither. No noise rests on it. */
  key: string;
  sent: LocalReport | null;
}

/** Whether a device reports must not depend on her profile, so no error that does may escape. */
function unlessRefused<Result>(compute: () => Result): Result | null {
  try {
    return compute();
  } catch {
    return null;
  }
}

function build<Context>(given: unknown, saved?: Saved): LocalCustomer<Context> {
  const options = parseOptions("localCustomer", schema, given);
  const { epsilon, priceRange, insecureSeed } = options;
  const model = new Model(options);
  const curve = checkedCurve(options, model);
  const noise = noiseSource(insecureSeed);
  const key = saved?.key ?? randomName(noise("key"));
  const explorer = new Explorer(model, priceRange);
  let sent = saved?.sent ?? null;
  return {
    quote(context, broadcast) {
      const plan = readBroadcast(broadcast, model.dimension);
      curve.of(context);
      // Curved features may be refused at a price that the seller steers her to.
      const lottery = unlessRefused(() => explorer.lottery(plan, curve)) ?? anyPrice(priceRange);
      // Asking again within an epoch gives the same price.
      return drawPrice(lottery, coinOf(hashOf(0, plan.epoch, key)));
    },
    report({ context, price, demand }, broadcast) {
      const plan = readBroadcast(broadcast, model.dimension);
      model.checkDemand(demand);
      const isPrice = typeof price === "number" && price >= priceRange[0] && price <= priceRange[1];
      if (!isPrice && price !== null) {
        throw new TwosidedError(
          "invalid-data",
          `"price" must be a number from ${priceRange.join(" to ")}, or null if there was no quote.`,
        );
      }
      if (!sent) {
        const blank = new Float64Array(model.dimension);
        const features = (isPrice && unlessRefused(() => curve.of(context).at(price))) || blank;
        const visit = {
          features,
          magnitudes: features === blank ? blank : curve.magnitudes(),
          demand,
        };
        const values = new LocalProtocol(model, epsilon).randomise(plan, visit, noise("report"));
        sent = { id: randomName(noise("id")), epoch: plan.epoch, values: [...values] };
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
