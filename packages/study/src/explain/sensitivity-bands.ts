import { quantiles } from "@twosided/core-math";

import { Marketplace } from "../marketplace";
import { bandIndex } from "../markets/groups";

/**
 * The same marketplace, with its consumers grouped in thirds by the sensitivity to price that their
 * traits predict. It is unchanged if its config names `groups`, or if too few traits tell consumers apart.
 */
export function groupedBySensitivity(marketplace: Marketplace): Marketplace {
  const { fitted, demand } = marketplace;
  const { log } = fitted.model.sample;
  if (log.design.groups || !demand) return marketplace;
  const weights = Object.fromEntries(
    log.design.demand.priceShifters.map(({ name }) => [
      name,
      demand.coefficients.find(({ term }) => term === `price:${name}`)?.estimate ?? 0,
    ]),
  );
  const index = bandIndex(log, weights);
  const bySearch = index.filter((_, row) => log.search[row] !== log.search[row - 1]);
  const [least, low, high, most] = quantiles(bySearch, [0, 1 / 3, 2 / 3, 1]);
  if (!(least < low && low < high && high < most)) return marketplace;
  const bands = { weights, low, high };
  return new Marketplace({ ...fitted, model: { ...fitted.model, bands } });
}
