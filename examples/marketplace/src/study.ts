import {
  mean,
  meanInterval,
  runReplicates,
  type Interval,
  type Provenance,
} from "@twosided/core-math";
import { executorOption, parseOptions, runOptions, seedOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { byMeasure, type Accounts } from "./accounts";
import { LEVEL, mainEffects, scenarioEffects, type Effect } from "./effects";
import { provenanceOf } from "./provenance";
import { marketTask, scenariosOf, type Scenario } from "./replicate";
import { epsilonOfAllSellers } from "./sellers";

const schema = z.strictObject({
  days: z.int().min(1).max(10_000).default(40),
  epsilons: z
    .array(z.number().min(0.001).max(1000))
    .min(1)
    .max(8)
    .refine((values) => new Set(values).size === values.length, "a value is repeated")
    .default([10, 1, 0.1]),
  replicates: z.int().min(2).max(1000).default(8),
  seed: seedOption,
  executor: executorOption,
  ...runOptions,
});

export type StudyOptions = z.input<typeof schema>;

export interface Study {
  days: number;
  replicates: number;
  /** What one seller promises, and what all of them together do. */
  privacy: { epsilon: number; allSellers: number }[];
  /** Means over the markets. */
  accounts: (Scenario & Accounts)[];
  effects: Effect[];
  mainEffects: Effect[];
  markups: (Scenario & Interval & { day: number })[];
  /** The mean over the markets whose equilibrium is certified; NaN if none is. */
  equilibrium: { markup: number; certified: number };
  provenance: Provenance;
}

export async function runStudy(options?: StudyOptions): Promise<Study> {
  const settings = parseOptions("marketplace", schema, options);
  const { days, epsilons, ...run } = settings;
  const design = { days, epsilons };
  const replicates = await runReplicates(marketTask, design, run);
  const scenarios = scenariosOf(design).map((scenario, index) => ({
    scenario,
    seasons: replicates.map(({ seasons }) => seasons[index]),
  }));
  const certified = replicates.flatMap(({ equilibriumMarkup }) => equilibriumMarkup ?? []);
  return {
    days,
    replicates: replicates.length,
    privacy: epsilons.map((epsilon) => ({ epsilon, allSellers: epsilonOfAllSellers(epsilon) })),
    accounts: scenarios.map(({ scenario, seasons }) => ({
      ...scenario,
      ...byMeasure((measure) => mean(seasons.map(({ accounts }) => accounts[measure]))),
    })),
    effects: scenarioEffects(design, replicates),
    mainEffects: mainEffects(design, replicates),
    markups: scenarios.flatMap(({ scenario, seasons }) =>
      Array.from({ length: days }, (_, day) => {
        const markups = seasons.map((season) => season.markups[day]);
        return { ...scenario, day: day + 1, ...meanInterval(markups, LEVEL) };
      }),
    ),
    equilibrium: { markup: mean(certified), certified: certified.length },
    provenance: provenanceOf("marketplace study", settings, replicates[0].used),
  };
}
