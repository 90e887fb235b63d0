// Results as text: for the terminal, as the tables of docs/timings.md, and as their summary.
import { slug } from "github-slugger";
import { groupOf, GROUPS } from "./catalogue.js";
import { leadOver, missesOf, TARGETS } from "./targets.js";

/** Misses by calls quicker than this are counted, and not listed. */
const BRIEF = 0.1;

const digits = (value) => Number(value.toPrecision(value < 10 ? 2 : 3)).toLocaleString("en-US");
const time = (seconds) => (seconds < 1 ? `${digits(1000 * seconds)} ms` : `${digits(seconds)} s`);
const both = (values, write) => values.filter(Boolean).map(write).join(" / ");
const times = ({ seconds, two }) => both([seconds, two], time);
const memory = ({ peakMiB, twoPeakMiB }) => both([peakMiB, twoPeakMiB], Math.round);
const lead = (result, peer) => both(leadOver(result, peer), (ratio) => `${digits(ratio)}×`);
const markedLead = (result, peer) =>
  Math.min(...leadOver(result, peer)) < TARGETS.lead
    ? `**${lead(result, peer)}**`
    : lead(result, peer);
const input = ({ unit }, { size }) => (unit ? `${size.toLocaleString("en-US")} ${unit}` : "");
const busyMark = ({ wasBusy }) => (wasBusy ? " †" : "");

function peerName({ name, kind, version }) {
  if (kind === "paper") return `${name} (the paper's method, our code)`;
  if (kind === "recorded") return `${name} (recorded elsewhere)`;
  return `${name} (${version ?? "not run"})`;
}

function peerOutcome({ missing, capped, error, source, text, agrees }) {
  if (missing) return "not installed";
  if (capped) return "too slow for the suite at this size";
  if (error) return "it failed";
  return source ?? (agrees ? text : `**${text}**`);
}

export function describeResult(benchmark, result) {
  const label = `${result.name} ${input(benchmark, result)}`.trim();
  if (result.skipped) return `${label}: skipped, as ${result.skipped}`;
  if (result.error) return `${label}: FAILED\n${result.error}`;
  const warm = result.warm ? `, ${time(result.warm)} warm` : "";
  const peers = result.peers.map((peer) => {
    const figures = peer.seconds ? `${times(peer)}, lead ${lead(result, peer)}, ` : "";
    return `\n    ${peer.name}: ${figures}${peer.error ?? peerOutcome(peer)}`;
  });
  const peak = result.peakMiB ? `, ${memory(result)} MiB` : "";
  return `${label}: ${times(result)}${warm}${peak}${busyMark(result)}${peers.join("")}`;
}

function table(header, rows) {
  const isUsed = header.map((_, column) => rows.some((row) => row[column]));
  const line = (cells) => `| ${cells.filter((_, column) => isUsed[column]).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

function ourRows(benchmark, results) {
  if (results.length === 0) return [[`\`${benchmark.name}\``, benchmark.title, "", "not run yet"]];
  return results.map((result, index) => [
    ...(index === 0 ? [`\`${benchmark.name}\``, benchmark.title] : ["", ""]),
    input(benchmark, result),
    result.error ? "it failed" : time(result.seconds) + busyMark(result),
    result.warm ? time(result.warm) : "",
    result.two ? `${time(result.two)} (${(result.seconds / result.two).toFixed(2)}×)` : "",
    memory(result),
  ]);
}

function peerRows(benchmark, results) {
  return results.flatMap((result) =>
    (result.peers ?? []).map((peer, index) => [
      ...(index === 0 ? [`\`${benchmark.name}\``, input(benchmark, result)] : ["", ""]),
      peerName(peer),
      times(peer),
      memory(peer),
      peer.seconds ? markedLead(result, peer) + busyMark(result) : "",
      peerOutcome(peer),
    ]),
  );
}

export function renderResults(cases, results) {
  const rowsOf = (members, rows) =>
    members.flatMap((benchmark) =>
      rows(
        benchmark,
        results.filter(({ name }) => name === benchmark.name),
      ),
    );
  const isBrief = ({ name, seconds }) => seconds < BRIEF && groupOf(name) !== "import";
  const briefMisses = results.filter((result) => isBrief(result) && missesOf(result).length > 0);
  const misses = rowsOf(cases, (benchmark, own) =>
    own
      .filter((result) => !isBrief(result))
      .map((result) => [
        `\`${result.name}\`${busyMark(result)}`,
        input(benchmark, result),
        missesOf(result).join("; "),
      ])
      .filter(([, , missed]) => missed),
  );
  const machines = [...new Set(results.map(({ machine }) => machine).filter(Boolean))];
  const browsers = [...new Set(results.map(({ version }) => version).filter(Boolean))];
  const parts = [
    "# Timings",
    "`npm run bench` writes this page. [Performance](performance.md) has a summary, the method and the meaning of each column.",
    "## Targets missed",
    `Measured on ${[...machines, ...browsers].join("; ")}. The targets are ${TARGETS.lead} times the speed of ` +
      `every peer, ${TARGETS.twoThreads} times one thread's speed from two on jobs of ` +
      `${TARGETS.longSeconds} s or more, no loss from two threads on shorter jobs, and imports ` +
      `under ${time(TARGETS.importSeconds)}.`,
    misses.length > 0 ? table(["Case", "Input", "Miss"], misses) : "No longer call misses one.",
    briefMisses.length > 0 &&
      `That leaves out ${briefMisses.length} misses by calls that take us under ${time(BRIEF)}. ` +
        "Every lead that falls short is in bold below.",
  ];
  for (const [group, heading] of Object.entries(GROUPS)) {
    const members = cases.filter(({ name }) => groupOf(name) === group);
    const peers = rowsOf(members, peerRows);
    parts.push(
      `## ${heading}`,
      table(
        ["Case", "Job", "Input", "Time", "Warm", "Two threads", "MiB"],
        rowsOf(members, ourRows),
      ),
      peers.length > 0 &&
        table(["Case", "Input", "Peer", "Its time", "Its MiB", "Our lead", "Check"], peers),
    );
  }
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function span(values, write) {
  const ends = [Math.min(...values), Math.max(...values)].map(write);
  return [...new Set(ends)].join(" to ");
}

/** Our lead over the quickest other program, on one thread and then on two. Empty if none ran. */
function closestLeads(result) {
  const leads = result.peers
    .filter(({ seconds, kind }) => seconds && kind !== "paper" && kind !== "recorded")
    .map((peer) => leadOver(result, peer));
  return [0, 1]
    .map((threads) => Math.min(...leads.map((byThreads) => byThreads[threads] ?? Infinity)))
    .filter(Number.isFinite);
}

function groupSummary(results) {
  const timed = results.filter(({ seconds }) => seconds);
  if (timed.length === 0) return "Not run yet.";
  const races = timed.map(closestLeads).filter((leads) => leads.length > 0);
  const durations = timed.map(({ seconds }) => seconds);
  if (races.length === 0) return `Runs take ${span(durations, time)}.`;
  const lost = races.filter((leads) => Math.min(...leads) < 1).length;
  return `Our speed is ${span(races.flat(), digits)} times the quickest peer's. We are slower in ${lost} of ${races.length} comparisons.`;
}

/** A sentence or two on each group of cases, with a link to its tables. */
export function renderSummary(results) {
  const sections = Object.entries(GROUPS).map(([group, heading]) => {
    const summary = groupSummary(results.filter(({ name }) => groupOf(name) === group));
    return `### ${heading}\n\n${summary} [Timings](timings.md#${slug(heading)})`;
  });
  return sections.join("\n\n");
}
