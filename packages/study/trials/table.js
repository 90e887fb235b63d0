const ESTIMATES = {
  priceCoefficient: "Price coefficient",
  medianCost: "Median cost",
  rankingSlope: "Ranking slope",
};

const NEAR = 0.15;

/**
 * "miss" is an error beyond the larger of a quarter of the true change and 1% of revenue. "sign" is a
 * smaller error with the wrong sign. A truth within two simulation errors of zero has no known sign.
 */
export function faultOf({ estimate, truth, truthError }, revenue) {
  if (!(Math.abs(estimate - truth) <= Math.max(Math.abs(truth) / 4, revenue / 100))) return "miss";
  return estimate * truth < 0 && Math.abs(truth) > 2 * truthError ? "sign" : null;
}

const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
const outOf = (count, total) => (total > 0 ? `${count}/${total} (${percent(count / total)})` : "–");
const isOk = ({ status }) => status === "ok";
const isAllOk = ({ rows }) => rows.every(isOk);
const isFair = ({ meetsAssumptions, hasEnoughData }) => meetsAssumptions && hasEnoughData;

function markdown(header, rows) {
  const widths = header.map((_, i) => Math.max(...[header, ...rows].map((row) => row[i].length)));
  return [header, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, i) => cell.padEnd(widths[i])).join(" | ")} |`)
    .join("\n");
}

/** The median of the errors as shares of the truth, and in brackets the largest. */
function errorsOf(outcomes, key) {
  const errors = outcomes
    .filter(({ estimates }) => Number.isFinite(estimates[key]))
    .map(({ estimates, truth }) => Math.abs(estimates[key] / truth[key] - 1))
    .sort((a, b) => a - b);
  if (errors.length === 0) return "–";
  const median = (errors[(errors.length - 1) >> 1] + errors[errors.length >> 1]) / 2;
  return `${percent(median)} (${percent(errors.at(-1))})`;
}

/** The fault, or null, of each row that is called ok and has a known truth. */
function faultsOf(outcomes) {
  return outcomes.flatMap(({ rows, truth }) =>
    rows.filter((row) => isOk(row) && row.truth !== null).map((row) => faultOf(row, truth.revenue)),
  );
}

/** How many of the rows that are called ok have an interval that holds the truth. */
function coverageOf(outcomes) {
  const rows = outcomes.flatMap(({ rows }) =>
    rows.filter((row) => isOk(row) && row.truth !== null),
  );
  const covered = rows.filter(
    ({ interval, truth }) => interval?.lower <= truth && truth <= interval.upper,
  );
  return outOf(covered.length, rows.length);
}

/** The rates that the study is held to. */
function ratesOf(outcomes) {
  const share = (some, test) => outOf(some.filter(test).length, some.length);
  const ofKind = (name) => outcomes.filter(({ kind }) => kind === name);
  const isNear = ({ estimates, truth }) =>
    Math.abs(estimates.priceCoefficient / truth.priceCoefficient - 1) <= NEAR;
  const given = ofKind("shocks-instrumented");
  const withheld = ofKind("shocks-uninstrumented");
  const biased = withheld.filter((outcome) => !isNear(outcome));
  const within = `The price coefficient is within ${percent(NEAR)}, under demand shocks`;
  return [
    `- Wrong, of the rows called ok: ${share(faultsOf(outcomes), Boolean)}`,
    `- Ok, of the trials that meet the assumptions with enough data: ${share(outcomes.filter(isFair), isAllOk)}`,
    `- ${within} with an instrument: ${share(given, isNear)}`,
    `- ${within} with an instrument and nine months: ${share(ofKind("shocks-instrumented-long"), isNear)}`,
    `- ${within} without one: ${share(withheld, isNear)}`,
    `- Some row is ok, of those trials in which it is not: ${share(biased, ({ rows }) => rows.some(isOk))}`,
  ];
}

function summarise(label, outcomes) {
  const rows = outcomes.flatMap((outcome) => outcome.rows);
  const faults = faultsOf(outcomes);
  return [
    label,
    outOf(outcomes.filter(isAllOk).length, outcomes.length),
    outOf(rows.filter(isOk).length, rows.length),
    outOf(faults.filter(Boolean).length, faults.length),
    String(faults.filter((fault) => fault === "sign").length),
    coverageOf(outcomes),
    ...Object.keys(ESTIMATES).map((key) => errorsOf(outcomes, key)),
  ];
}

/** Each sentence of the reasons, without its numbers, and the trials of each kind that gave it. */
function reasonsOf(outcomes) {
  const counts = new Map();
  for (const { kind, rows } of outcomes) {
    const sentences = rows.flatMap(({ reason }) => reason?.split(/(?<=\.) (?=[A-Z])/) ?? []);
    for (const sentence of new Set(
      sentences.map((text) => text.replace(/[-−]?\d+([.,]\d+)*/g, "N")),
    )) {
      const kinds = counts.get(sentence) ?? {};
      counts.set(sentence, { ...kinds, [kind]: (kinds[kind] ?? 0) + 1 });
    }
  }
  return [...counts].map(([sentence, kinds]) => {
    const given = Object.entries(kinds).map(([kind, count]) => `${kind} ${count}`);
    return `- ${sentence} (${given.join(", ")})`;
  });
}

/** One trial on two lines: its estimates and its changes in surplus, each as estimate/truth. */
export function describeOutcome({ kind, seed, seconds, estimates, truth, rows }) {
  const share = (value) => (value === null ? "–" : percent(value / truth.revenue, 1));
  const pairs = Object.keys(truth).map(
    (key) => `${key} ${estimates[key]?.toPrecision(3) ?? "–"}/${truth[key].toPrecision(3)}`,
  );
  const changes = rows.map((row) => {
    const fault = row.truth !== null && row.estimate !== null && faultOf(row, truth.revenue);
    return `${share(row.estimate)}/${share(row.truth)} ${row.status}${fault ? ` ${fault.toUpperCase()}` : ""}`;
  });
  return `${kind} ${seed}, ${seconds.toFixed(1)} CPU-s: ${pairs.join(", ")}\n  ${changes.join(" | ")}`;
}

/** The outcomes by kind of marketplace, as Markdown. */
export function renderOutcomes(outcomes) {
  const kinds = [...new Set(outcomes.map(({ kind }) => kind))];
  const unknown = outcomes.flatMap(({ rows }) => rows).filter(({ truth }) => truth === null);
  const header = [
    "Kind",
    "Trials ok",
    "Rows ok",
    "Wrong among ok",
    "By sign only",
    "Covered among ok",
  ];
  const table = markdown(
    [...header, ...Object.values(ESTIMATES)],
    [
      ...kinds.map((kind) =>
        summarise(
          kind,
          outcomes.filter((outcome) => outcome.kind === kind),
        ),
      ),
      summarise("Assumptions met, enough data", outcomes.filter(isFair)),
      summarise("All", outcomes),
    ],
  );
  const notes = [
    "A trial is ok if all its rows are. An estimate's column has its median error, and its largest.",
    `Rows that are not judged, since the simulator found no equilibrium: ${unknown.length}, of which ${unknown.filter(isOk).length} are ok.`,
  ];
  return [
    table,
    ratesOf(outcomes).join("\n"),
    notes.join("\n"),
    "Reasons, with the trials that gave them:",
    reasonsOf(outcomes).join("\n") || "None.",
  ].join("\n\n");
}
