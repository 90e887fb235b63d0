// What a slot does, without a model; and whether it does so through search cost alone.
import { Random } from "@twosided/core-math";
import { subsample } from "@twosided/core-math/internal";
import {
  reducedFormPositionEffects,
  type BeliefTest,
  type ReducedForm,
} from "@twosided/search-demand";
import type { StudyData } from "../log/data";
import { takeLog } from "../log/log";
import { having, rowsOf } from "../log/searches";
import { attempt, doubtsFrom, unidentified, verdict, type Step, type Verdict } from "../step";
import { demandSearches, type FittedDemand } from "./fit";
import { demandTable } from "./model";

const FEWEST_SEARCHES = 30;
const REDUCED_FORM_LIMIT = 60_000;
const TEST_LIMIT = 15_000;
/** The accounts lie 1 apart. At this standard error, the test rejects the false one half of the time. */
const LARGEST_ERROR = 0.5;

type Accounts = Omit<BeliefTest, "provenance"> & { searches: number };

export interface PositionEffects extends Omit<ReducedForm, "provenance"> {
  /** Search cost alone, against cost and beliefs. */
  test: Verdict & Partial<Accounts>;
}

function testAccounts(
  { log, searches }: StudyData,
  demand: FittedDemand | null | undefined,
  seed: number,
): Step<Accounts> {
  if (!demand) throw unidentified("The test needs the study's own fit of demand.");
  if (demand.options.discovery)
    throw unidentified("With discovery, a slot acts only through the cost of scrolling.");
  if (!demand.options.hidden?.length)
    throw unidentified("Demand has no hidden terms, so a rank can be a sign of nothing.");
  const fitted = demandSearches(log, searches, seed);
  if (having(log.randomOrder, fitted).length === fitted.length)
    throw unidentified("Every search is in random order, so no ranking shows what a rank signals.");
  const sample = subsample(fitted, TEST_LIMIT, Random.fromSeed(seed, "beliefs"));
  const { weight, pValues, preferred, identifiedBy } = demand.fit.testBeliefs(
    demandTable(log, sample),
  );
  return {
    value: { searches: sample.length, weight, pValues, preferred, identifiedBy },
    doubts: doubtsFrom(
      !demand.fit.converged && "The demand fit did not converge.",
      identifiedBy !== "displacement" &&
        "No advertisement or gap separates a product's place on the page from its rank, so only the assumed form of search cost tells it from beliefs.",
      weight.stdError > LARGEST_ERROR &&
        "The standard error is over half of the distance between the accounts, so the test has little power.",
    ),
  };
}

/** Null unless the log has enough searches in random order. */
export async function measurePositionEffects(
  data: StudyData,
  demand: FittedDemand | null | undefined,
  seed: number,
): Promise<PositionEffects | null> {
  const shuffled = having(data.log.randomOrder, data.searches);
  if (shuffled.length < FEWEST_SEARCHES) return null;
  const sample = subsample(shuffled, REDUCED_FORM_LIMIT, Random.fromSeed(seed, "reduced form"));
  const { search, slot, clicked, purchased } = takeLog({ ...data.log, source: {} }, rowsOf(sample));
  const { searches, effects, slots } = reducedFormPositionEffects(
    { search, slot, clicked, purchased },
    { slot: "slot", randomOrder: null },
  );
  const test = await attempt(async () => testAccounts(data, demand, seed));
  return { searches, effects, slots, test: { ...verdict(test), ...test.value } };
}
