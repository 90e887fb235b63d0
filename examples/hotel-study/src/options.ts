import { placementOptions, type Run } from "@twosided/cluster";
import { functionOption, parseOptions, runOptions } from "@twosided/core-math/internal";
import type { MarketplaceConfig } from "@twosided/study";
import {
  intervalsOption,
  logOptions,
  marketsOption,
  readConfig,
  replicatesOption,
  smoothingOption,
  type Config,
  type Runner,
} from "@twosided/study/internal";
import { z } from "zod";
import { EXPEDIA } from "./expedia";
import { PAPER } from "./paper/config";
import { CALIBRATIONS, MARKETS } from "./simulation/parameters";
import type { StudyResults } from "./study";

export const simulationSchema = z
  .strictObject({
    /** "paradox", the default, is calibrated to Kaye's result. In "price-war", new rankers make prices fall. */
    market: z.enum(MARKETS).default("paradox"),
    /** Clickless ones included. By default 24,000 in "paradox", and 45,000 in "price-war". */
    searches: z.int().min(200).max(1e6).optional(),
    /** Each has four sub-periods. By default 8 in "paradox", and 40 in "price-war". */
    destinations: z.int().min(1).max(2000).optional(),
    /** Hotels in each destination. By default 32 in "paradox", and 15 in "price-war". */
    hotels: z.int().min(8).max(40).optional(),
    /** Multiplies the default ranking's weight on price. 1 by default. */
    priceWeight: z.number().min(0).default(1),
    /** Multiplies the spread of consumers' tastes, seen and unseen. 1 by default. */
    heterogeneity: z.number().min(0).default(1),
  })
  .transform(({ searches, destinations, hotels, ...shape }) => {
    const usual = CALIBRATIONS[shape.market].size;
    return {
      searches: searches ?? usual.searches,
      destinations: destinations ?? usual.destinations,
      hotels: hotels ?? usual.hotels,
      ...shape,
    };
  });

export const STUDIES = ["price-tuning", "transparency", "co-ranking", "paradox-map"] as const;

/** Describes a log. With `extends`, each section holds only what differs from Expedia's. */
export type StudyConfig =
  | MarketplaceConfig
  | ({ extends: "expedia" | "paper" } & {
      [Key in keyof MarketplaceConfig]?: Partial<MarketplaceConfig[Key]>;
    });

const studySchema = z
  .strictObject({
    /** Describes the log: a YAML or JSON file, or its contents. By default, Expedia's format. */
    config: z.custom<string | StudyConfig>().optional(),
    /** Follows Kaye's own specification, and adds what his tables need. A config must then extend "paper". */
    paper: z.boolean().optional(),
    /** Where costs and counterfactuals are computed, or "all". By default all, or a sample that stands for all. */
    destinations: marketsOption.optional(),
    ...logOptions,
    /** For a policy's model file: the width, in log price, over which its trees' steps are smoothed. */
    smoothing: smoothingOption,
    /** How the welfare table's 90% intervals are made. */
    intervals: intervalsOption,
    /** By default 24 for "linear", and otherwise 39. */
    replicates: replicatesOption.optional(),
    /** Further studies to run. None by default. */
    studies: z.array(z.enum(STUDIES)).default([]),
    /** Shapes the market that is simulated when there is no log. */
    simulation: simulationSchema.optional(),
    ...placementOptions,
    /** Is given the results before the checkpoints are removed, so that it can write them safely. */
    onResults: functionOption<(results: StudyResults) => unknown>().optional(),
    ...runOptions,
  })
  .refine(
    ({ minPrice = 0, maxPrice = Infinity }) => minPrice < maxPrice,
    "minPrice must be below maxPrice",
  );

export type StudyOptions = z.input<typeof studySchema>;
export type SimulationSettings = z.output<typeof simulationSchema>;

/** The options, with any config read. */
export type Choices = z.output<typeof studySchema> & { config?: Config };

/** What every step is given. `run` passes its workers and checkpoints on to the library's calls. */
export type Settings = Choices & Runner & { run: Run };

/** The config of a study that is given none. */
export function usualConfig({ paper }: Pick<StudyOptions, "paper">): Config {
  return paper ? PAPER : EXPEDIA;
}

export function readStudyConfig(config: string | StudyConfig, paper?: boolean): Promise<Config> {
  return readConfig(config, { ...(!paper && { expedia: EXPEDIA }), paper: PAPER }, paper);
}

export async function readChoices(caller: string, options?: StudyOptions): Promise<Choices> {
  const { config, ...parsed } = parseOptions(caller, studySchema, options);
  return config === undefined
    ? parsed
    : { ...parsed, config: await readStudyConfig(config, parsed.paper) };
}
