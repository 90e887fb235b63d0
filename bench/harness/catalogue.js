/**
 * A case, as the modules under ../cases export it in an array.
 *
 * @typedef {object} Case
 * @property {string} name `<module>/<feature>`
 * @property {string} title
 * @property {number[]} sizes small, usual and large; one size is usual, and two are small and large
 * @property {string} unit what a size counts
 * @property {boolean} [threads] whether it is also timed on two threads
 * @property {boolean} [onRequest] whether it runs only when a filter names it
 * @property {boolean} [isOnce] whether a second call would do other work, so that there is no warm time
 * @property {string[]} [needs] paths under ../shared, without which it is skipped
 * @property {Function} [tables] `(size)`: the tables of numbers, by name, that every side reads
 * @property {Function} [files] `({ size, folder, load })`: writes whatever else they read
 * @property {Function} [prepare] `({ size, threads, folder, load })`: returns the call to time
 * @property {Function} [command] `({ size, threads, folder })`: in its place, arguments for Node
 * @property {Function} [measure] in its place, takes the same and returns the figures itself
 * @property {Function} [answer] `(result, { load })`: what is checked against each peer's answer
 * @property {Function} [check] `(ours, theirs, tables)`: `{ agrees, text }`
 * @property {object[]} [peers] see peers.js
 */

/** The modules of cases, and their headings on the page. */
export const GROUPS = {
  import: "Importing a package",
  command: "Command line",
  study: "The study as a library",
  jobs: "Threads, checkpoints and the queue",
  files: "Reading and writing files",
  search: "Search demand",
  ranking: "Rankers",
  "off-policy": "Judging from the log alone",
  platform: "The platform model",
  sessions: "The session recommender",
  welfare: "Welfare",
  pricing: "Private and fair pricing",
  purchases: "Multi-purchase ranking",
  report: "Reports",
  math: "Shared mathematics",
  browser: "In a browser",
};

export const SIZE_NAMES = ["small", "usual", "large"];

export const groupOf = (name) => name.split("/")[0];

const loadGroup = async (group) => (await import(`../cases/${group}.js`)).default;

export async function loadCases() {
  return (await Promise.all(Object.keys(GROUPS).map(loadGroup))).flat();
}

export async function loadCase(name) {
  return (await loadGroup(groupOf(name))).find((benchmark) => benchmark.name === name);
}

export function sizeName({ sizes }, size) {
  return [["usual"], ["small", "large"], SIZE_NAMES][sizes.length - 1][sizes.indexOf(size)];
}

export function selectRuns(cases, filters, sizeNames) {
  const isWanted = ({ name, onRequest }) =>
    onRequest
      ? filters.some((filter) => name === filter || name.endsWith(`/${filter}`))
      : filters.length === 0 || filters.some((filter) => name.includes(filter));
  return cases
    .filter(isWanted)
    .flatMap((benchmark) => benchmark.sizes.map((size) => ({ benchmark, size })))
    .filter(({ benchmark, size }) => sizeNames.includes(sizeName(benchmark, size)));
}
