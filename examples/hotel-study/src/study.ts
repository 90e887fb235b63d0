import { isTwosidedError, TwosidedError, type TableInput } from "@twosided/core-math";
import {
  checkMarketplace,
  fitMarketplace,
  type LogCheck,
  type MarketplaceOptions,
  type MarketplaceResults,
} from "@twosided/study";
import {
  compareWithTruth,
  explainRankers,
  groupedBySensitivity,
  LEVELS,
  recorded,
  withRunner,
  withStudyRun,
  type Explanation,
} from "@twosided/study/internal";
import { codeModule, workerModule } from "#workers";
import { paperEstimates, type PaperEstimates } from "./paper/estimates";
import {
  readChoices,
  usualConfig,
  type Choices,
  type Settings,
  type StudyOptions,
} from "./options";
import { HEADLINE_RANKER, levelPolicies } from "./policies/policy";
import { runStudies, type Studies } from "./policies/run";
import { provenanceOf } from "./provenance";
import { describeFinding } from "./report/finding";
import { simulateHotels, type Hotels, type SimulatedMarket } from "./simulation/market";

export interface StudyResults extends MarketplaceResults {
  /** The further studies that were asked for. */
  studies: Studies;
  /** With the option `paper`: what Kaye's tables show beyond the other results. */
  paper?: PaperEstimates;
  /** The parts of the four rankers' changes in surplus and prices; null if they have no numbers. */
  why?: Explanation | null;
  /** Set for the simulated market whose truth was chosen to give Kaye's result. */
  isCalibrated?: true;
}

const USUAL_REFITS = 39;

function fitOptions(choices: Choices, hotels?: Hotels | null): MarketplaceOptions {
  const {
    config = hotels?.config ?? usualConfig(choices),
    minPrice,
    maxPrice,
    dateOrder,
    decimal,
  } = choices;
  const { commission, clickRate, lambda, draws, seed, threads, signal, onProgress } = choices;
  const taken = LEVELS.find((level) => Object.hasOwn(config.policies ?? {}, level));
  if (taken)
    throw new TwosidedError(
      "invalid-option",
      `Policy "${taken}" has the name of one of the study's own rankers.`,
    );
  return {
    config: { ...config, policies: { ...levelPolicies(hotels?.rankerNoise), ...config.policies } },
    markets: choices.destinations,
    bootstrap: choices.intervals === "bootstrap" ? (choices.replicates ?? USUAL_REFITS) : undefined,
    keep: [],
    minPrice,
    maxPrice,
    dateOrder,
    decimal,
    commission,
    clickRate,
    lambda,
    draws,
    seed,
    threads,
    signal,
    onProgress,
  };
}

/** A log that lacks a column of Expedia's is most likely another marketplace's. */
function withAdvice({ config }: Choices): (error: unknown) => never {
  return (error) => {
    if (config || !isTwosidedError(error) || error.code !== "missing-column") throw error;
    const advice = "A log that is not in Expedia's format needs the option config (--config).";
    throw new TwosidedError(error.code, `${error.message} ${advice}`);
  };
}

/** The paper's method, from a click log to its Table 5. */
async function study(
  log: string | TableInput,
  hotels: Hotels | null,
  choices: Choices,
  settings: Settings,
): Promise<StudyResults> {
  const { run, smoothing, intervals, replicates, signal, onProgress } = settings;

  // How consumers search, how the platform ranks, what hotels' costs are, and four new rankers.
  const options = { ...fitOptions(choices, hotels), ...(hotels && { keep: ["baseCost"] }), run };
  const marketplace = groupedBySensitivity(
    await fitMarketplace(log, options).catch(withAdvice(choices)),
  );

  // Each ranker replaces the default one: at today's prices, and then as hotels reprice.
  const evaluating = {
    headline: HEADLINE_RANKER,
    smoothing,
    intervals,
    replicates,
  };
  const [{ rows, ...estimated }, truth] = await Promise.all([
    marketplace.evaluate(undefined, { ...evaluating, run, signal, onProgress }),
    hotels &&
      settings.step("truth", () =>
        compareWithTruth(marketplace, undefined, hotels.known, settings),
      ),
  ]);

  const found = {
    ...estimated,
    welfare: rows,
    why: await settings.step("why", () => explainRankers(marketplace, rows, LEVELS, settings)),
    ...(hotels?.isCalibrated && { isCalibrated: true as const }),
    ...(truth && { truth, data: { ...estimated.data, source: "simulated" } }),
    studies: await runStudies(marketplace, settings),
    ...(choices.paper && { paper: paperEstimates(marketplace) }),
    provenance: provenanceOf("hotel study", recorded(choices), [estimated]),
  };
  const results = { ...found, finding: describeFinding(found) };
  await settings.onResults?.(results);
  return results;
}

/** Keeps one set of workers and checkpoints for all of a study's steps. */
async function withSettings<Result>(
  caller: string,
  source: string | null,
  choices: Choices,
  work: (settings: Settings) => Promise<Result>,
): Promise<Result> {
  const name = { caller, source, choices: recorded(choices) };
  const modules = { code: codeModule(), workerModule: workerModule() };
  const start = (run: Settings["run"]): Promise<Result> =>
    withRunner(
      { ...choices, run },
      name,
      () => name,
      (runner) => work({ ...choices, ...runner, run }),
    );
  return withStudyRun(choices, name, start, modules);
}

/** Simulates the market that {@link runStudy} studies when it is given no log. */
export async function simulateMarket(options?: StudyOptions): Promise<SimulatedMarket> {
  const choices = await readChoices("simulateMarket", options);
  return withSettings("simulateMarket", null, choices, async (settings) =>
    (await simulateHotels(settings)).market(),
  );
}

/**
 * Runs Kaye's study of personalised rankings, from a click log to the welfare table.
 * @param data a path or a table, in Expedia's format or as the option `config` describes. Without
 * one, a market is simulated, and the results also hold its truth.
 */
export async function runStudy(
  data?: string | TableInput | null,
  options?: StudyOptions,
): Promise<StudyResults> {
  const choices = await readChoices("runStudy", options);
  const isGiven = data !== undefined && data !== null;
  if (isGiven && choices.simulation)
    throw new TwosidedError(
      "invalid-option",
      'runStudy: option "simulation" has no effect when a log is given.',
    );
  if (!isGiven && choices.paper)
    throw new TwosidedError("invalid-option", "Kaye's specification (--paper) needs a log.");
  return withSettings(
    "runStudy",
    typeof data === "string" ? data : null,
    choices,
    async (settings) => {
      if (isGiven) return study(data, null, choices, settings);
      const hotels = await simulateHotels(settings);
      return study(hotels.table, hotels, choices, settings);
    },
  );
}

/** Validates a log and its config as {@link runStudy} would, and fits nothing. */
export async function checkLog(
  data: string | TableInput,
  options?: StudyOptions,
): Promise<LogCheck> {
  const choices = await readChoices("checkLog", options);
  return checkMarketplace(data, { ...fitOptions(choices), onProgress: undefined }).catch(
    withAdvice(choices),
  );
}
