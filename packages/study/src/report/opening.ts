// The report's first screen: who gains, why, and how far to trust it.
import type { Block, Section } from "@twosided/report";
import type { Scenario } from "@twosided/welfare";
import type { StudyRow } from "../evaluate/rows";
import type { MarketplaceResults } from "../results";
import { doubtsFrom } from "../step";
import { describeSigns } from "./click-sections";
import { describeMove, direction, repricedRow } from "./finding";
import { count, labelOf, ofRevenue, percent, rowAt, sentencesOf } from "./labels";
import { sideCell, sideLabel, sideShares, sidesOf, type Side } from "./sides";
import { capitalised, revenueName } from "./words";

/** What a study knows beyond the marketplace's results. */
export interface OpeningNotes {
  /** The headline policy, as it stands after "Under". */
  subject?: string;
  /** Why its result comes about, in place of the split into choice and search. */
  why?: string;
  /** What a simulated market is evidence for. */
  simulated?: string;
}

const HEADING = "In short";
/** The most characters of reasons that the first screen holds. */
const REASON_ROOM = 300;
const list = new Intl.ListFormat("en-GB");

function sidePhrase(welfare: StudyRow[], row: StudyRow, side: Side): string {
  const verb = (stem: string): string => `${side.name} ${stem}${side.isPlural ? "" : "s"}`;
  const sign = direction(row, side.change);
  if (sign === 0) return `${verb("see")} no ${row[side.change] === 0 ? "" : "clear "}change`;
  const size = percent(Math.abs(sideShares(welfare, row, side).estimate));
  const worth = side.change === "consumerSurplusChange" ? "the worth of " : "";
  return `${verb(sign > 0 ? "gain" : "lose")} ${worth}${size} of ${side.baseName}`;
}

function whenOf({ data }: MarketplaceResults, { pricing }: StudyRow): string {
  return pricing === "fixed" ? "at today's prices" : `once ${data.words.seller[1]} reprice`;
}

function sidesTable(results: MarketplaceResults, rows: StudyRow[], subject: string): Block {
  const { welfare, data } = results;
  const hasIntervals = rows.some(({ intervals }) => intervals);
  const costs = { fixed: "", "constant-cost": " at constant cost", "cost-curve": "" };
  return {
    name: "summary",
    table: sidesOf(welfare, data.words).map((side) => ({
      side: sideLabel(side),
      ...Object.fromEntries(rows.map((row) => [row.pricing, sideCell(welfare, row, side)])),
    })),
    columns: [
      { key: "side", label: "Change for" },
      ...rows.map((row) => ({
        key: row.pricing,
        label: capitalised(whenOf(results, row)) + costs[row.pricing],
      })),
    ],
    caption: `Changes from today under ${subject}.${hasIntervals ? " Brackets hold 90% intervals." : ""}`,
  };
}

function describeWhy(results: MarketplaceResults, row: StudyRow, own?: string): string {
  const { welfare, data } = results;
  const part = (amount: number | null): string =>
    `${Number(amount) < 0 ? "lose" : "gain"} ${percent(Math.abs(ofRevenue(welfare, row.pricing, amount)))}`;
  const sales = `${data.words.unit[1]} sold ${describeMove(welfare, row, "quantityChange", "quantity")}`;
  const market =
    row.pricing === "fixed" || row.billChange === undefined
      ? `The ${sales}.`
      : `Prices ${describeMove(welfare, row, "billChange", "revenue", " on average")}, and ${sales}.`;
  const split = `Consumers ${part(row.choiceUtilityChange)} of ${revenueName(data.words)} in what they choose and pay, and ${part(row.searchCostChange)} in the effort of searching.`;
  return `${market} ${own ?? split}`;
}

function firstReasons({ reason }: StudyRow): string {
  const sentences = sentencesOf(reason);
  const kept = sentences.filter(
    (_, i) => i === 0 || sentences.slice(0, i + 1).join(" ").length <= REASON_ROOM,
  );
  const more = kept.length < sentences.length ? ' The rest is under "Welfare".' : "";
  return kept.join(" ") + more;
}

/** Says if a setting that was tried gives consumers' change the other sign. */
function describeReversals(
  { welfare, sensitivity, policies }: MarketplaceResults,
  row: StudyRow,
): string[] {
  const sign = direction(row);
  const isAlike = ({ ranker, pricing }: Scenario): boolean =>
    ranker === row.ranker && (pricing === "fixed") === (row.pricing === "fixed");
  const ownNoise = policies.find(({ ranker }) => ranker === row.ranker)?.noise ?? NaN;
  const noisy = sensitivity.find(
    (check) =>
      isAlike(check) &&
      check.noise !== ownNoise &&
      check.isCertified &&
      sign * check.surplusChange < 0,
  );
  const instead = `consumers would ${sign > 0 ? "lose" : "gain"} instead.`;
  return doubtsFrom(
    welfare.some(
      (other) => isAlike(other) && other.status === "ok" && sign * direction(other) < 0,
    ) && `Under the other model of costs, ${instead}`,
    noisy &&
      `With ${noisy.noise < ownNoise ? "half" : "twice"} as much chance in the new ranking, ${instead}`,
  );
}

function describeTrust(results: MarketplaceResults, rows: StudyRow[], sound?: StudyRow): string {
  const doubted = rows.find(({ status }) => status !== "ok");
  if (!sound) {
    const verdict = rows.some(({ status }) => status === "weak")
      ? "Rely on no number that is marked weak."
      : "Nothing could be computed.";
    return `${verdict} ${firstReasons(rows[0])}`;
  }
  return doubtsFrom(
    doubted
      ? `Only the result ${whenOf(results, sound)} passes the study's checks. ${firstReasons(doubted)}`
      : "The result passes the study's checks.",
    `It is a model's prediction from ${count(results.data.searches)} searches${results.costs.isOwn ? "" : `, and assumes that ${results.data.words.seller[1]} price for the most profit`}.`,
    sound.intervals
      ? "The intervals cover sampling error, and not a wrong model."
      : "Its sampling error is not measured.",
    ...describeReversals(results, sound),
  ).join(" ");
}

export function openingSection(results: MarketplaceResults, notes: OpeningNotes = {}): Section {
  const { welfare, headline, data, truth } = results;
  if (headline === null) return { heading: HEADING, blocks: [{ lead: "No policy was given." }] };
  const {
    subject = `"${labelOf(headline)}"`,
    simulated = "This market is simulated, and is no evidence about a real one.",
  } = notes;
  const own = welfare.filter(({ ranker }) => ranker === headline);
  const moving = own.filter(({ pricing }) => pricing !== "fixed");
  const repriced =
    repricedRow(welfare, headline) ?? moving.find(({ status }) => status === "weak") ?? moving[0];
  const rows = [rowAt(welfare, headline, "fixed"), repriced].flatMap((row) => row ?? []);
  const sound = rows.findLast(({ status }) => status === "ok");
  const signs = sound ? [] : describeSigns(results, headline);
  const phrases = (row: StudyRow): string =>
    list.format(sidesOf(welfare, data.words).map((side) => sidePhrase(welfare, row, side)));
  const lead = sound
    ? `Under ${subject}, ${whenOf(results, sound)}, ${phrases(sound)}.`
    : `These data do not show ${signs.length > 0 ? "how much each side" : "who"} gains under ${subject}.`;
  const trust = doubtsFrom(truth && simulated, describeTrust(results, rows, sound)).join(" ");
  return {
    heading: HEADING,
    blocks: [
      { lead },
      ...(rows.some(({ status }) => status !== "unidentified")
        ? [sidesTable(results, rows, subject)]
        : []),
      ...signs,
      ...(sound ? [{ topic: "Why", text: describeWhy(results, sound, notes.why) }] : []),
      { topic: "How far to trust it", text: trust },
    ],
  };
}
