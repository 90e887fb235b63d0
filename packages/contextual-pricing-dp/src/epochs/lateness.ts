// How long to wait for a purchase. Everything here reads noisy counts only.
// The wait at least doubles when, in a window of k releases whose counts each have the noise σ,
//   late ≥ max(ALARM · σ√k, TOLERATED · purchases + 4).
// It halves when nearly all purchases come within its first half.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { RunningSums } from "./running-sums";

/** Each outcome adds 1 to one count: purchases by their age beside the wait, and refusals. */
export const AGE_CELLS = ["early", "recent", "late", "refused"] as const;
const EARLY = 0;
const RECENT = 1;
const LATE = 2;
const REFUSED = 3;

/** Ages and waits are counted in visits. */
export interface Lateness {
  /** A visit is learned from at this age. Null until outcomes have shown what it should be. */
  wait: number | null;
  /** The noisy counts since the wait was last set, with the number of visits beside them. */
  looks: number[][];
}

export interface WaitLimits {
  shortest: number;
  longest: number;
  /** The noise in one count. */
  sigma: number;
}

/** This share of purchases may come after the wait. */
const TOLERATED = 0.05;
/** The counts are tested at every look, so a longer wait needs this many standard errors. */
const ALARM = 4.75;
const VISITS = AGE_CELLS.length;

export function ageCell({ wait }: Lateness, limits: WaitLimits, age: number | "refused"): number {
  if (age === "refused") return REFUSED;
  if (wait === null) return age <= limits.shortest ? EARLY : RECENT;
  return age > wait ? LATE : age > wait / 2 ? RECENT : EARLY;
}

/** Nothing is learned until purchases are seen to come, or most quotes to be answered. */
function firstWait(sums: RunningSums, { shortest, longest, sigma }: WaitLimits): number | null {
  const all = sums.last(sums.length);
  const last = sums.last(1);
  const visits = all[VISITS];
  const noise = sigma * Math.sqrt(sums.length);
  const answered = (counts: number[]): number => counts[EARLY] + counts[RECENT] + counts[REFUSED];
  // More answers than visits are a batch, whose oldest may be of the very first visit.
  if (answered(last) > last[VISITS] + 7 * sigma) return visits;
  if (all[EARLY] > 3.5 * noise + 2)
    return all[RECENT] > Math.max(2.5 * noise, TOLERATED * all[EARLY]) ? visits : shortest;
  // By Little's law, the quotes that have no answer number as many as the mean delay.
  if (answered(all) > 0.5 * visits)
    return Math.min(visits, shortest + 2 * Math.max(0, visits - answered(all) - 2 * noise));
  const areComing =
    all[RECENT] > 4 * noise + 2 || answered(last) > Math.max(0.6 * last[VISITS], 7 * sigma);
  if (areComing) return visits;
  return visits >= longest ? shortest : null;
}

/**
 * Takes in one release of the counts, over `visits` visits, and adjusts the wait. Returns the share
 * of purchases that the wait has proved to miss, or 0.
 */
export function adjustWait(
  lateness: Lateness,
  limits: WaitLimits,
  counts: Float64Array,
  visits: number,
): number {
  const sums = new RunningSums(lateness.looks);
  sums.add([...counts, visits]);
  const { wait } = lateness;
  const set = (wanted: number): void => {
    lateness.wait = Math.ceil(Math.min(Math.max(wanted, limits.shortest), limits.longest));
    lateness.looks = [];
  };
  if (wait === null) {
    const first = firstWait(sums, limits);
    if (first !== null) set(first);
    return 0;
  }
  for (const looks of sums.windows()) {
    const [early, recent, late] = sums.last(looks);
    const purchases = Math.max(late, early + recent + late);
    const noise = limits.sigma * Math.sqrt(looks);
    if (late < Math.max(ALARM * noise, TOLERATED * purchases + 4) || wait === limits.longest)
      continue;
    set(Math.max(2 * wait, visits));
    return late / purchases;
  }
  const [early, recent, late, , seen] = sums.last(sums.length);
  const noise = limits.sigma * Math.sqrt(2 * sums.length);
  const isTooLong =
    seen > 2 * wait && early > 10 * noise + 50 && recent + late < 0.4 * TOLERATED * early + noise;
  if (isTooLong && wait > limits.shortest) set(wait / 2);
  return 0;
}
