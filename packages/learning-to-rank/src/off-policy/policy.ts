import { numberColumn, Random, TwosidedError, type NumberRules } from "@twosided/core-math";
import { cellError, gather, parseOptions } from "@twosided/core-math/internal";
import { byQuery, forEachShown, type List, type SlateLog } from "./log";
import { chancesDownList, loggedChances, sortedChances } from "./lottery";
import {
  prefixSchema,
  propensitySchema,
  scoredSchema,
  type ByRow,
  type RankingPolicy,
  type ScoredPolicy,
  type Settings,
} from "./options";

/** A query's chances, laid out as in lottery.ts. A chance that is not known is NaN. */
type Chances = (query: number) => Float64Array;

export interface Policy {
  /** Of each candidate in each place. */
  marginal: Chances;
  /** The same, given that the places above are filled as in the log. */
  conditional: Chances;
  /** By row. Absent where only the chances of the logged rows are known. */
  scores?: Float64Array;
}

interface Context {
  log: SlateLog;
  settings: Settings;
  /** Names the policy in errors. */
  subject: string;
  isLogging: boolean;
}

function refuse({ subject }: Context, problem: string): TwosidedError {
  return new TwosidedError("invalid-option", `${subject}: ${problem}.`);
}

function readByRow(
  context: Context,
  key: string,
  given: ByRow,
  rules?: NumberRules,
): { name: string; values: Float64Array } {
  const { table, rowCount } = context.log;
  if (typeof given === "string") return { name: given, values: numberColumn(table, given, rules) };
  if (given.length === rowCount)
    return { name: key, values: numberColumn({ [key]: given }, key, rules) };
  throw refuse(context, `the log has ${rowCount} rows, but "${key}" has ${given.length} values`);
}

/** Chances that the caller gives, for the logged rows alone. */
function givenPolicy(context: Context, key: string, given: ByRow): Policy {
  const { log, settings, isLogging } = context;
  const isCascade = settings.behaviour === "cascade";
  const needed = isCascade ? "prefixPropensity" : "propensity";
  if (key !== needed)
    throw refuse(context, `the behaviour "${settings.behaviour}" needs "${needed}", not "${key}"`);
  const { name, values } = readByRow(context, key, given, { allowMissing: true });
  forEachShown(log, (row) => {
    if (values[row] <= 1 && (isLogging ? values[row] > 0 : values[row] >= 0)) return;
    throw cellError(name, row, `${values[row]} is not a chance${isLogging ? " above 0" : ""}`);
  });
  const chances: Chances = (query) => {
    const { rows, shown } = log.lists[query];
    const matrix = new Float64Array(shown * rows.length);
    for (let place = 0; place < shown; place++) {
      const own = values[rows[place]];
      const chance = isCascade && place > 0 && own > 0 ? own / values[rows[place - 1]] : own;
      if (chance > 1 + 1e-9)
        throw cellError(name, rows[place], "a longer beginning cannot be the likelier one");
      if (chance < 1) matrix.fill(NaN, place * rows.length, (place + 1) * rows.length);
      matrix[place * rows.length + place] = chance;
    }
    return matrix;
  };
  return { marginal: chances, conditional: chances };
}

/** Pinned rows take their places, or the last ones of a shorter list, and `lottery` fills the rest. */
function aroundPins(
  { rows, shown }: List,
  pins: Float64Array,
  lottery: (list: List) => Float64Array,
): Float64Array {
  const size = rows.length;
  const items = Array.from(rows.keys());
  const pinned = items.filter((item) => pins[rows[item]] > 0);
  const free = items.filter((item) => pins[rows[item]] === 0);
  const chances = new Float64Array(shown * size);
  const taken = new Set<number>();
  let place = size;
  for (const item of pinned.sort((a, b) => pins[rows[b]] - pins[rows[a]])) {
    place = Math.min(pins[rows[item]], place) - 1;
    taken.add(place);
    if (place < shown) chances[place * size + item] = 1;
  }
  const open = items.slice(0, shown).filter((one) => !taken.has(one));
  const rest = lottery({ rows: Int32Array.from(free, (item) => rows[item]), shown: open.length });
  open.forEach((one, k) => {
    free.forEach((item, i) => (chances[one * size + item] = rest[k * free.length + i]));
  });
  return chances;
}

function readPins(context: Context, given: ByRow): Float64Array {
  if (context.isLogging)
    throw refuse(context, 'only a new ranking takes "pinned". Give the chances of the logged rows');
  const { name, values } = readByRow(context, "pinned", given);
  for (const { rows } of context.log.lists) {
    const taken = new Set<number>();
    for (const row of rows) {
      if (!Number.isInteger(values[row]) || values[row] < 0)
        throw cellError(name, row, `${values[row]} is neither 0 nor a rank from 1`);
      if (taken.has(values[row])) throw cellError(name, row, "its query has this rank twice");
      if (values[row] > 0) taken.add(values[row]);
    }
  }
  return values;
}

function readShares({ log }: Context, given: string | number): Float64Array {
  if (typeof given === "number") return new Float64Array(log.lists.length).fill(given);
  const shares = byQuery(log.table, log.lists, given);
  const bad = shares.findIndex((share) => share < 0 || share > 1);
  if (bad >= 0) throw cellError(given, log.lists[bad].rows[0], `${shares[bad]} is not a chance`);
  return shares;
}

/** Mixes in a random order. Given the places above, its share is updated by Bayes's rule. */
function mixRandom(chances: Float64Array, list: List, share: number, isGiven: boolean): void {
  const size = list.rows.length;
  for (let place = 0; place < list.shown && share > 0; place++) {
    const first = isGiven ? place : 0;
    const byChance = share / (size - first);
    for (let at = place * size + first; at < (place + 1) * size; at++)
      chances[at] = byChance + (1 - share) * chances[at];
    if (isGiven) share = byChance / chances[place * size + place];
  }
}

function scoredPolicy(context: Context, policy: ScoredPolicy): Policy {
  const { log, settings, isLogging } = context;
  const scores = readByRow(context, "scores", policy.scores).values;
  const noise = [policy.noise].flat();
  const shares = readShares(context, policy.randomShare);
  const pins = policy.pinned === undefined ? undefined : readPins(context, policy.pinned);
  if (isLogging && noise.length > 1 && settings.behaviour !== "cascade")
    throw refuse(context, 'noise that differs by slot needs the behaviour "cascade"');

  const drawing = { draws: settings.draws, random: Random.fromSeed(settings.seed, "lists") };
  const marginal = ({ rows, shown }: List): Float64Array => {
    const own = gather(scores, rows);
    if (noise[0] === 0) return sortedChances(own, shown);
    if (isLogging) return loggedChances(own, noise[0], shown);
    return chancesDownList(own, noise, shown, drawing);
  };
  const conditional = ({ rows, shown }: List): Float64Array =>
    chancesDownList(gather(scores, rows), noise, shown);
  const complete =
    (lottery: (list: List) => Float64Array): Chances =>
    (query) => {
      const list = log.lists[query];
      const chances = pins ? aroundPins(list, pins, lottery) : lottery(list);
      mixRandom(chances, list, shares[query], lottery === conditional);
      return chances;
    };
  return { marginal: complete(marginal), conditional: complete(conditional), scores };
}

export function readPolicy(policy: RankingPolicy, context: Context): Policy {
  const { subject, log } = context;
  const stated = policy === "random" ? { scores: new Float64Array(log.rowCount) } : policy;
  if (typeof stated !== "object" || stated === null || "length" in stated)
    throw refuse(context, 'expected "random", { scores }, { propensity } or { prefixPropensity }');
  if ("propensity" in stated) {
    const { propensity } = parseOptions(subject, propensitySchema, stated);
    return givenPolicy(context, "propensity", propensity);
  }
  if ("prefixPropensity" in stated) {
    const { prefixPropensity } = parseOptions(subject, prefixSchema, stated);
    return givenPolicy(context, "prefixPropensity", prefixPropensity);
  }
  return scoredPolicy(context, parseOptions(subject, scoredSchema, stated));
}
