import { mean, replicateTask, type Citable } from "@twosided/core-math";
import { byMeasure, keepAccounts, solveEquilibrium, type Accounts } from "./accounts";
import { drawMarket } from "./market";
import { preparePlatforms, RANKERS, type RankerName } from "./platform";
import { DAILY_CONSUMERS, runSeason } from "./season";
import { OPENINGS, openSellers, type Pricing } from "./sellers";

export interface Design {
  days: number;
  epsilons: number[];
}

export interface Scenario extends Pricing {
  ranker: RankerName;
}

export interface MarketResult {
  /** In the order of {@link scenariosOf}: the season's accounts, and each day's mean markup. */
  seasons: { accounts: Accounts; markups: number[] }[];
  equilibriumMarkup: number | null;
  /** What it ran, for citing. */
  used: Citable[];
}

export function scenariosOf({ epsilons }: Design): Scenario[] {
  return OPENINGS.flatMap((opening) =>
    [null, ...epsilons].flatMap((epsilon) =>
      RANKERS.map((ranker) => ({ opening, epsilon, ranker })),
    ),
  );
}

/** One market lives through every scenario, with the same hotels, consumers and shocks in each. */
export const marketTask = replicateTask(
  "marketplace",
  async (design: Design, { seed }): Promise<MarketResult> => {
    const market = drawMarket(seed);
    const platforms = await preparePlatforms(market);
    const equilibrium = await solveEquilibrium(market);
    const used: Citable[] = [market.demand, equilibrium];
    const seasons = scenariosOf(design).map(({ ranker, ...pricing }) => {
      const platform = platforms[ranker]();
      const sellers = openSellers(market, pricing, design.days * DAILY_CONSUMERS);
      const season = runSeason(market, platform, sellers, design.days);
      const days = Array.from(season, (visits, day) => keepAccounts(market, visits, day));
      used.push(sellers[0].toJSON(), days[0], ...platform.models);
      return {
        accounts: byMeasure((measure) => mean(days.map((accounts) => accounts[measure]))),
        markups: days.map(({ markup }) => markup),
      };
    });
    return {
      seasons,
      equilibriumMarkup: equilibrium.markup,
      used: used.map(({ provenance }) => ({ provenance })),
    };
  },
);
