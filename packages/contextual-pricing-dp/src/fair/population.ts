// Ḡ = Σ_k share_k G_k / Σ_k share_k. A list earns E_Ḡ[p · D], and its gap is max E_k[D] − min E_k[D].
// Symbols: docs/notation.md#private-and-fair-pricing.
import { sum, TwosidedError } from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";
import { z } from "zod";

/** A sensitive group. Profiles are numbered from 0, and a profile's number is its context. */
export interface CustomerGroup {
  /** The group's size, in any unit. */
  share: number;
  /** How common each profile is within the group, in any unit. */
  profiles: readonly number[];
}

export const groupsOption = z
  .array(
    z.strictObject({
      share: z.number().positive(),
      profiles: z.array(z.number().min(0)).min(1).max(100_000),
    }),
  )
  .min(1)
  .max(20);

/** One profile's demand as a function of price. */
export type DemandCurve = (price: number) => number;

/** For each profile, the prices that it may be charged and their chances. Usually there is one. */
export type PriceList = { price: number; probability: number }[][];

export interface Performance {
  /** The expected revenue from one customer. */
  revenue: number;
  groupDemands: number[];
  /** The largest difference between two groups' mean demands. */
  demandGap: number;
}

export class Population {
  /** Each group's distribution over profiles. */
  readonly groups: Float64Array[];
  /** The distribution of all customers. */
  readonly masses: Float64Array;

  constructor(groups: readonly CustomerGroup[]) {
    const count = groups[0].profiles.length;
    this.groups = groups.map(({ profiles }, group) => {
      const total = sum(profiles);
      if (profiles.length !== count || total === 0) {
        throw new TwosidedError(
          "invalid-option",
          `Option "groups.${group}.profiles" must have ${count} weights, not all zero.`,
        );
      }
      return Float64Array.from(profiles, (weight) => weight / total);
    });
    const shares = groups.map(({ share }) => share);
    this.masses = this.groups[0].map(
      (_, profile) =>
        dot(
          shares,
          this.groups.map((group) => group[profile]),
        ) / sum(shares),
    );
  }

  evaluate(curves: DemandCurve[], list: PriceList): Performance {
    let revenue = 0;
    const demands = this.masses.map((mass, profile) => {
      let demand = 0;
      for (const { price, probability } of list[profile]) {
        const sold = probability * curves[profile](price);
        demand += sold;
        revenue += mass * price * sold;
      }
      return demand;
    });
    const groupDemands = this.groups.map((group) => dot(group, demands));
    return {
      revenue,
      groupDemands,
      demandGap: Math.max(...groupDemands) - Math.min(...groupDemands),
    };
  }
}

export function certain(prices: ArrayLike<number>): PriceList {
  return Array.from(prices, (price) => [{ price, probability: 1 }]);
}
