import { TwosidedError, type TableInput } from "@twosided/core-math";
import type { WelfareTable } from "@twosided/welfare";
import { estimateChain, resultsOf, type Chain } from "./chain";
import { priceChanges, solveChain, stepsBehind, welfareRows } from "./counterfactuals";
import { loadData, prepareData, summariseData, type StudyData } from "./data";
import { fitBySlot, fitByThreshold } from "./demand-checks";
import { withIntervals } from "./intervals";
import { simulationSchema, type Settings, type StudyOptions } from "./options";
import { runStudies } from "./policies/run";
import { productOutcomes } from "./products";
import { provenanceOf } from "./provenance";
import { describeFinding } from "./report/finding";
import { coverage, summariseChain, summariseChecks, type StudyResults } from "./results";
import { announce, choicesOf, forLog, withSettings } from "./settings";
import { compareWithTruth } from "./simulation/comparison";
import { inExpediaFormat, simulateLog, type SimulatedMarket } from "./simulation/market";
import type { Truth } from "./simulation/truth";
import { checkSmoothing, judgeSmoothing } from "./smoothing";
import { attemptValue, type Step } from "./step";

async function checkDemand(
  data: StudyData,
  { demand: { value: demand } }: Chain,
  settings: Settings,
): Promise<Pick<StudyResults, "fitBySlot" | "priceThresholds">> {
  if (!demand) return { fitBySlot: [], priceThresholds: [] };

  return {
    fitBySlot: await fitBySlot(data, demand, settings),
    priceThresholds: await fitByThreshold(data, demand, settings),
  };
}

/** If the intervals fail, the table stands without them. */
async function tryIntervals(
  table: Step<WelfareTable>,
  data: StudyData,
  chain: Chain,
  settings: Settings,
): Promise<{ table: Step<WelfareTable>; intervals?: StudyResults["intervals"] }> {
  const solved = table.value;
  if (!settings.intervals) return { table };
  const tried = solved
    ? await attemptValue(() => withIntervals(solved, data, chain, settings))
    : table;
  if (tried.value?.intervals) return { table: tried, intervals: tried.value.intervals };
  return { table, intervals: { unidentified: tried.doubts.join(" ") } };
}

async function study(
  { source, ...data }: StudyData & { source: string },
  knownTruth: Truth | undefined,
  settings: Settings,
): Promise<StudyResults> {
  const { keep } = settings;
  const chain = await estimateChain(data.log, data.searches, settings);

  announce(settings, "Solving for prices and welfare, and checking the results");
  const [solved, widths, truth, demandChecks] = await Promise.all([
    keep("welfare", () => attemptValue(() => solveChain(chain, settings))),
    keep("smoothing", () => checkSmoothing(chain, settings)),
    knownTruth && keep("truth", () => compareWithTruth(knownTruth, chain, settings)),
    keep("demand checks", () => checkDemand(data, chain, settings)),
  ]);
  const { table, intervals } = await tryIntervals(solved, data, chain, settings);
  const smoothing = judgeSmoothing(widths, table.value);

  const found: Omit<StudyResults, "finding"> = {
    data: summariseData(source, data),
    ...summariseChain(chain),
    ...demandChecks,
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
    provenance: provenanceOf("hotel study", choicesOf(settings), [
      ...resultsOf(chain),
      table.value,
    ]),
    ...(truth && { truth }),
  };
  const results = { finding: describeFinding(found), ...found };
  await settings.onResults?.(results);
  return results;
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
  const run = async (settings: Settings): Promise<StudyResults> => {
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
    const loaded = await loadData(data, settings);
    return study(loaded, undefined, forLog(settings, loaded.log));
  };
  return withSettings("runStudy", options, run, typeof data === "string" ? data : null);
}
