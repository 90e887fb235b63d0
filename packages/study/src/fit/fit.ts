import type { TableInput } from "@twosided/core-math";
import { digest } from "@twosided/core-math/node";
import { checkDemand } from "../demand/checks";
import { Marketplace } from "../marketplace";
import type { FitChoices, MarketplaceOptions } from "../options";
import { provenanceOf } from "../provenance";
import { recorded, withRunner } from "../run";
import { bootstrap } from "./bootstrap";
import { estimateChain } from "./chain";
import { summariseChain } from "./estimates";
import { prepare } from "./prepare";

/** A model in memory has no digest, so nothing that rests on it can be kept in a checkpoint. */
function hasModelInMemory({ demand, ranking }: FitChoices): boolean {
  return demand !== undefined || typeof ranking?.model === "object";
}

/**
 * Estimates a marketplace from its click log: how consumers search, how the platform ranks, and what
 * sellers' costs are. Then ask it about any policy with {@link Marketplace.evaluate}.
 *
 * ```js
 * const marketplace = await fitMarketplace("log.csv", { config: "log.yaml" });
 * const { rows } = await marketplace.evaluate({ dearer: { commission: 0.2 } });
 * ```
 * @param log a path or a table, with a row for each product shown in a search
 */
export async function fitMarketplace(
  log: string | TableInput,
  options: MarketplaceOptions,
): Promise<Marketplace> {
  const prepared = await prepare("fitMarketplace", log, options);
  const { choices, data, setting, files } = prepared;
  const plain = recorded(choices);
  const name = { caller: "fitMarketplace", source: data.source, choices: plain };
  const input = (): unknown =>
    hasModelInMemory(choices) ? null : digest([plain, files, data.log.source]);
  return withRunner(choices, name, input, async (runner) => {
    const settings = { ...choices, ...runner };
    const chain = await estimateChain(prepared, settings);
    const { model, demand, platform, rankers, costs, curve } = chain;
    const [checks, refits] = await Promise.all([
      runner.step("demand checks", () => checkDemand(data, demand?.value, settings)),
      bootstrap(prepared, chain, settings),
    ]);
    const models = rankers?.value?.models ?? {};
    return new Marketplace({
      model,
      known: setting.known,
      levels: setting.levels,
      files,
      estimates: summariseChain(prepared, chain, checks),
      costs: costs.value?.rows ?? [],
      platform: platform?.value?.model ?? null,
      rankers: models,
      curveDraws: curve?.value?.draws ?? [],
      refits,
      rateModels: demand?.value?.rateModels ?? [],
      provenance: provenanceOf("fitted marketplace", plain, [
        demand?.value?.fit,
        platform?.value?.model,
        costs.value,
        curve?.value,
        ...Object.values(models),
      ]),
    });
  });
}
