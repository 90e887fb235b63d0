import { mean, meanInterval, type Interval } from "@twosided/core-math";
import { RANKERS } from "./platform";
import { scenariosOf, type Design, type MarketResult, type Scenario } from "./replicate";
import { OPENINGS } from "./sellers";

export const LEVEL = 0.95;

const PARTIES = {
  consumers: "consumerSurplus",
  sellers: "profit",
  platform: "platformRevenue",
} as const;
export type Party = keyof typeof PARTIES;

/** A party's gain over a baseline, in percent. A factor that is left out is averaged over. */
export interface Effect extends Partial<Scenario>, Interval {
  of: "privacy" | "ranking";
  party: Party;
}

type Comparison = Pick<Effect, "of"> & Partial<Scenario>;

const BASELINES = { privacy: { epsilon: null }, ranking: { ranker: "random" } } as const;

/**
 * An effect is the mean over markets of 100 · (scenario / baseline − 1), with Student's interval.
 * Each comparison is made within a market, so that markets' differences cancel.
 */
function compare(
  design: Design,
  replicates: MarketResult[],
  comparisons: Comparison[],
  level: number,
): Effect[] {
  const scenarios = scenariosOf(design);
  const average = ({ seasons }: MarketResult, factors: Partial<Scenario>, party: Party): number => {
    const matches = (scenario: Scenario): boolean =>
      Object.entries(factors).every(([key, value]) => scenario[key as keyof Scenario] === value);
    const chosen = seasons.filter((_, index) => matches(scenarios[index]));
    return mean(chosen.map(({ accounts }) => accounts[PARTIES[party]]));
  };
  return comparisons.flatMap(({ of, ...factors }) =>
    (Object.keys(PARTIES) as Party[]).map((party) => {
      const baseline = { ...factors, ...BASELINES[of] };
      const gains = replicates.map(
        (one) => 100 * (average(one, factors, party) / average(one, baseline, party) - 1),
      );
      return { of, ...factors, party, ...meanInterval(gains, level) };
    }),
  );
}

/** Every scenario against no privacy, and against random order. Each interval holds on its own. */
export function scenarioEffects(design: Design, replicates: MarketResult[]): Effect[] {
  const comparisons = scenariosOf(design).flatMap((scenario): Comparison[] => [
    ...(scenario.epsilon === null ? [] : [{ of: "privacy" as const, ...scenario }]),
    ...(scenario.ranker === "random" ? [] : [{ of: "ranking" as const, ...scenario }]),
  ]);
  return compare(design, replicates, comparisons, LEVEL);
}

/**
 * The effects on which the finding rests. Their intervals hold all at once, by Bonferroni's bound:
 * each has the level 1 − (1 − LEVEL) / claims.
 */
export function mainEffects(design: Design, replicates: MarketResult[]): Effect[] {
  const comparisons: Comparison[] = [
    ...OPENINGS.flatMap((opening) =>
      design.epsilons.map((epsilon) => ({ of: "privacy" as const, opening, epsilon })),
    ),
    ...RANKERS.slice(1).map((ranker) => ({ of: "ranking" as const, ranker })),
  ];
  const claims = comparisons.length * Object.keys(PARTIES).length;
  return compare(design, replicates, comparisons, 1 - (1 - LEVEL) / claims);
}
