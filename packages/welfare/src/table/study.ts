import { mean, TwosidedError, type Evidence, type Executor, type Task } from "@twosided/core-math";
import { atBids } from "../bidding/paid-rank";
import type { EquilibriumDiagnostics } from "../equilibrium/equilibrium";
import type { Root } from "../equilibrium/iterate";
import type { CheckedMarket } from "../checked-market";
import { addEvidence, type Beliefs } from "../simulation/simulator";
import { BeliefRounds, usualBidMove, usualMove } from "./beliefs";
import {
  certifyTask,
  evidenceTask,
  reportTask,
  rootTask,
  type Job,
  type Report,
  type Solved,
  type Start,
} from "./jobs";

/** What the scenarios of one table share. */
export interface Study {
  executor: Executor;
  signal?: AbortSignal;
  settings: Job["settings"];
  outcomeDraws: number;
  /** The baseline's evidence, if beliefs are to move away from it. */
  before?: Evidence;
}

/** One scenario's markets, at the prices, bids and beliefs that it leads to. */
export interface Outcome {
  markets: CheckedMarket[];
  reports: Report[];
  /** Absent if sellers choose nothing. */
  equilibria?: { root: Root; diagnostics: EquilibriumDiagnostics }[];
  /** The evidence behind its beliefs. */
  evidence?: Evidence;
  beliefsSettled: boolean;
}

const MAX_BELIEF_ROUNDS = 20;

export function runJobs<Extra, Output>(
  { executor, signal, settings }: Study,
  task: Task<Job & Extra, Output>,
  markets: CheckedMarket[],
  extra: (index: number) => Extra,
): Promise<Output[]> {
  const jobs = markets.map((market, index) => ({ market, settings, ...extra(index) }));
  return executor.map(task, jobs, { signal });
}

/** Costs are recovered on one set of draws, so a baseline must be solved on no other. */
export function withSameDraws(study: Study): Study {
  return { ...study, settings: { ...study.settings, maxDraws: study.settings.draws } };
}

/** What the markets' rankings teach at their own prices; undefined if consumers hold no beliefs about slots. */
export async function poolEvidence(
  study: Study,
  markets: CheckedMarket[],
): Promise<Evidence | undefined> {
  const parts = await runJobs(study, evidenceTask, markets, () => ({}));
  return parts.reduce<Evidence | undefined>(
    (total, part) => (part ? addEvidence(total, part) : total),
    undefined,
  );
}

export function believing(study: Study, after: Evidence | undefined): Study {
  const { before } = study;
  if (!before || !after) return study;
  if (before.length !== after.length) {
    const problem = `A scenario's demand learns from other evidence than the baseline's. Use beliefs: "fixed".`;
    throw new TwosidedError("unsupported", problem);
  }
  const beliefs: Beliefs = { before, after };
  return { ...study, settings: { ...study.settings, beliefs } };
}

function report(study: Study, markets: CheckedMarket[], prices: Float64Array[]): Promise<Report[]> {
  const { outcomeDraws } = study;
  return runJobs(study, reportTask, markets, (index) => ({ prices: prices[index], outcomeDraws }));
}

/** The evidence from the markets' rankings at their own prices, if beliefs move. */
export async function learn(study: Study, markets: CheckedMarket[]): Promise<Evidence | undefined> {
  return study.before && poolEvidence(study, markets);
}

export async function holdPrices(
  study: Study,
  markets: CheckedMarket[],
  evidence?: Evidence,
  prices = markets.map((market) => market.prices),
): Promise<Outcome> {
  const reports = await report(believing(study, evidence), markets, prices);
  return { markets, reports, evidence, beliefsSettled: true };
}

/**
 * Solves prices and beliefs together. Prices are solved under the beliefs that the last prices'
 * rankings teach, until they stop moving; only then are they certified.
 * @param evidence from the rankings at the starting prices
 */
export async function reprice(
  study: Study,
  markets: CheckedMarket[],
  starts: Start[],
  evidence?: Evidence,
): Promise<Outcome> {
  const learns = Boolean(study.before && evidence);
  const pricesOf = (solved: Solved[]): Float64Array[] => solved.map(({ root }) => root.prices);
  const withBids = (solved: Solved[]): CheckedMarket[] =>
    markets.map((market, index) => atBids(market, solved[index].root.bids));
  let rounds = new BeliefRounds(markets);
  for (let round = 1, certified = 0; ; round++) {
    const current = believing(study, evidence);
    const isLast = !learns || round >= MAX_BELIEF_ROUNDS;
    let solved: Solved[] = await runJobs(current, rootTask, markets, (index) => ({
      start: starts[index],
      mayBeRough: !isLast,
    }));
    const from = starts.map(({ prices }) => prices);

    const enough = mean(solved.map(({ negligible }) => negligible));
    const advance = (to: Solved[]): ReturnType<BeliefRounds["advance"]> => {
      const { prices, distance } = rounds.advance(from, pricesOf(to));
      const roots = to.map(({ root }) => root);
      return { prices, distance: Math.max(distance, usualBidMove(starts, roots)) };
    };
    let next = learns ? advance(solved) : { prices: from, distance: 0 };
    // Before the second round, markets at rest have not yet met the beliefs that the others' moves teach.
    const isStill =
      round > 1 ||
      solved.every(
        ({ root }, index) =>
          usualMove([from[index]], [root.prices]) <= enough &&
          usualBidMove([starts[index]], [root]) <= enough,
      );
    if (isLast || (next.distance <= enough && isStill)) {
      const equilibria = await runJobs(current, certifyTask, markets, (index) => ({
        solved: solved[index],
        isFinished: isLast,
      }));
      if (learns && equilibria.some(({ diagnostics }) => diagnostics.repairs > 0)) {
        rounds = new BeliefRounds(markets);
        next = advance(equilibria);
      }
      const beliefsSettled = next.distance <= enough;
      if (beliefsSettled || isLast || ++certified > 1) {
        const reached = withBids(equilibria);
        const reports = await report(current, reached, pricesOf(equilibria));
        return { markets: reached, reports, equilibria, evidence, beliefsSettled };
      }
      solved = equilibria;
    }
    const { prices } = next;
    starts = solved.map(
      ({ root: { bids, curvature, jumpCounts, drawnAt }, evaluations }, index) => ({
        prices: prices[index],
        bids,
        curvature,
        jumpCounts,
        drawnAt,
        evaluations,
      }),
    );
    evidence = await learn(
      study,
      withBids(solved).map((market, index) => ({ ...market, prices: prices[index] })),
    );
  }
}
