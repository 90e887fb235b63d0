import { parseOptions, poolExecutor, TwosidedError, type TableInput } from "@twosided/core-math";
import type { WelfareTable } from "@twosided/welfare";
import { announce, estimateChain, repricedMarkets, resultsOf, type Chain } from "./chain";
import { readConfig } from "./config/read-config";
import {
  compareRankings,
  newRankings,
  priceChanges,
  stepsBehind,
  welfareRows,
} from "./counterfactuals";
import { loadData, prepareData, summariseData, type StudyData } from "./data";
import { fitBySlot, fitByThreshold } from "./demand";
import { intervalRules } from "./intervals";
import { simulationSchema, studySchema, type Settings, type StudyOptions } from "./options";
import { runStudies } from "./policies/run";
import { productOutcomes } from "./products";
import { provenanceOf } from "./provenance";
import { describeFinding } from "./report/finding";
import { coverage, summariseChain, summariseChecks, type StudyResults } from "./results";
import { compareWithTruth } from "./simulation/comparison";
import { inExpediaFormat, simulateLog, type SimulatedMarket } from "./simulation/market";
import type { Truth } from "./simulation/truth";
import { checkSmoothing } from "./smoothing";
import { attempt, type Step } from "./step";

async function study(
  { source, ...data }: StudyData & { source: string },
  truth: Truth | undefined,
  settings: Settings,
): Promise<StudyResults> {
  const { log, searches } = data;
  const chain = await estimateChain(log, searches, settings);
  announce(settings, "Solving for prices and welfare");
  const { table, intervals } = await solveTable(data, chain, settings);

  announce(settings, "Checking the fit and the smoothing");
  const demand = chain.demand.value;
  const smoothing = await checkSmoothing(chain, settings);
  const summary = summariseData(source, data);
  const results: Omit<StudyResults, "finding"> = {
    data: summary,
    ...summariseChain(chain),
    fitBySlot: demand ? fitBySlot(log, demand, settings.seed) : [],
    priceThresholds:
      demand && summary.setAside.searches > 0 ? await fitByThreshold(data, demand, settings) : [],
    repriced: coverage(chain.repricedSample),
    welfare: welfareRows(table, (ranker, pricing) => [
      ...stepsBehind(chain, ranker, pricing),
      ...(ranker === "baseline" || pricing === "fixed" ? [] : [smoothing]),
    ]),
    ...(intervals && { intervals }),
    priceChanges: table.value ? priceChanges(table.value) : [],
    products: productOutcomes(chain.repricedSample, table.value),
    checks: { ...summariseChecks(chain, table.value), smoothing: smoothing.value ?? [] },
    studies: await runStudies(chain, settings),
    provenance: provenanceOf("hotel study", settings, [...resultsOf(chain), table.value]),
  };
  if (truth) {
    announce(settings, "Solving the true market, for comparison");
    results.truth = await compareWithTruth(truth, chain, settings);
  }
  return { finding: describeFinding(results), ...results };
}

/** Step 5. If the intervals fail, the table stands without them. */
async function solveTable(
  data: StudyData,
  chain: Chain,
  settings: Settings,
): Promise<{ table: Step<WelfareTable>; intervals: StudyResults["intervals"] }> {
  const solve = (withIntervals: boolean): Promise<Step<WelfareTable>> =>
    attempt(async () => {
      const intervals = withIntervals ? intervalRules(data, chain, settings) : undefined;
      const value = await compareRankings(
        repricedMarkets(chain, settings),
        newRankings(chain, settings.smoothing),
        settings,
        { intervals },
      );
      return { value, doubts: [] };
    });
  const table = await solve(true);
  if (table.value || !settings.intervals)
    return { table, intervals: table.value?.intervals ?? undefined };
  return { table: await solve(false), intervals: { unidentified: table.doubts.join(" ") } };
}

/** Checks the options, and keeps a pool of workers for as long as `run` takes. */
export async function withSettings<Result>(
  caller: string,
  options: StudyOptions | undefined,
  run: (settings: Settings) => Promise<Result>,
): Promise<Result> {
  const parsed = parseOptions(caller, studySchema, options);
  const config = parsed.config === undefined ? undefined : await readConfig(parsed.config);
  const executor = poolExecutor({
    workerModule: new URL("../dist/worker.js", import.meta.url),
    threads: parsed.threads,
  });
  try {
    return await run({ ...parsed, config, executor });
  } finally {
    await executor.close();
  }
}

function simulate(settings: Settings): ReturnType<typeof simulateLog> {
  if (settings.config)
    throw new TwosidedError(
      "invalid-option",
      'Option "config" describes a log, and none is given.',
    );
  announce(settings, "Simulating a market in equilibrium");
  return simulateLog(settings.simulation ?? simulationSchema.parse({}), settings);
}

/** Simulates the market that {@link runStudy} studies when it is given no log. */
export function simulateMarket(options?: StudyOptions): Promise<SimulatedMarket> {
  return withSettings("simulateMarket", options, async (settings) => {
    const market = await simulate(settings);
    return { ...market, log: inExpediaFormat(market.log) };
  });
}

/**
 * Runs Kaye's study of personalised rankings, from a click log to the welfare table.
 * @param data a path or a table, in Expedia's format or as the option `config` describes. Without one, a market is simulated, and the
 * results also hold its truth.
 */
export function runStudy(
  data?: string | TableInput | null,
  options?: StudyOptions,
): Promise<StudyResults> {
  return withSettings("runStudy", options, async (settings) => {
    if (data === undefined || data === null) {
      const { log, truth } = await simulate(settings);
      return study({ source: "simulated", ...prepareData(log, settings) }, truth, settings);
    }
    if (settings.simulation) {
      throw new TwosidedError(
        "invalid-option",
        'runStudy: option "simulation" has no effect when a log is given.',
      );
    }
    if (typeof data === "string") announce(settings, `Reading ${data}`);
    return study(await loadData(data, settings), undefined, settings);
  });
}
