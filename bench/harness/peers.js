// What a case is compared with. `upTo` is the largest size that a slow peer is given, and `threads`
// says that it can use two.

/** A function of ../peers/peers.py, which gets the `settings`. */
export const python = (name, job, options) => ({ kind: "python", name, job, ...options });

/** A function of ../peers/peers.R. */
export const r = (name, job, options) => ({ kind: "r", name, job, ...options });

/** The method of the paper, as Twosided implements it. `prepare` is like a case's. */
export const paperMethod = (name, prepare, options) => ({
  kind: "paper",
  name,
  prepare,
  ...options,
});

/** A program that is not run here: its seconds at one size, and where they come from. */
export const recorded = (name, size, seconds, source) => ({
  kind: "recorded",
  name,
  size,
  seconds,
  source,
});

/** A check that two lists of numbers differ by at most this share of the largest. */
export function sameNumbers(what, tolerance) {
  return (ours, theirs) => {
    const largest = ours.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const gap = ours.reduce((most, value, i) => Math.max(most, Math.abs(value - theirs[i])), 0);
    return {
      agrees: ours.length === theirs.length && gap <= tolerance * largest,
      text: gap === 0 ? `same ${what}` : `${what} within ${(gap / largest).toExponential(0)}`,
    };
  };
}

/** A check that our figure, where more is better, is at most `slack` under the peer's. */
export function noWorse(what, slack, digits) {
  return (ours, theirs) => ({
    agrees: ours >= theirs - slack,
    text: `${what} ${ours.toFixed(digits)} to its ${theirs.toFixed(digits)}`,
  });
}
