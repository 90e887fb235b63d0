import { basename } from "node:path";
import {
  isTwosidedError,
  quantiles,
  toTable,
  TwosidedError,
  type TableInput,
} from "@twosided/core-math";
import { readTable, selectColumns } from "@twosided/datasets";
import { checkSearchLog } from "@twosided/search-demand";
import { designOf } from "../config/design";
import { isSameName } from "../config/features";
import { LEVELS, type Config, type Level, type Words } from "../config/schema";
import { namesOf } from "../demand/model";
import { checkComparisons } from "./constant-comparisons";
import { toLog, type Log } from "./log";
import { refusePriceFunctions, rowsToJudge } from "./price-functions";
import type { Reading } from "../options";
import {
  countRows,
  having,
  listSearches,
  withinPrices,
  withoutStrayClickless,
  type PriceRange,
  type Search,
} from "./searches";

export interface StudyData {
  log: Log;
  all: Search[];
  /** Those that are not set aside. */
  searches: Search[];
  priceRange: PriceRange;
  notes: string[];
}

export interface DataSummary {
  /** The file's name, or "given" for data in memory. */
  source: string;
  rows: number;
  searches: number;
  /** Searches with a price outside the plausible range. No step uses them. */
  setAside: { searches: number; rows: number } & PriceRange;
  /** Set aside too: clickless searches, if they are so few that the log was meant to have none. */
  strayClickless: number;
  /** These three count the searches that are used. */
  withClick: number;
  withBooking: number;
  inRandomOrder: number;
  /** The features that each ranker adds to the one before. */
  levels: Record<Level, string[]>;
  /** The comparisons in features that give one answer for the whole log, if there are any. */
  notes?: string[];
  /** What the report calls things. */
  words: Words;
}

/** Where neither options nor config give a range, it reaches this factor beyond the middle 98% of prices. */
const PRICE_REACH = 5;

function plausiblePrices(log: Log, settings: Partial<PriceRange>): PriceRange {
  const { min, max } = log.design.config.prices;
  const { minPrice = min, maxPrice = max } = settings;
  if (minPrice && maxPrice) return { minPrice, maxPrice };
  const [low, high] = quantiles(
    log.price.filter((price) => price > 0),
    [0.01, 0.99],
  );
  return {
    minPrice: minPrice ?? Number((low / PRICE_REACH).toPrecision(1)),
    maxPrice: maxPrice ?? Number((high * PRICE_REACH).toPrecision(1)),
  };
}

/** Checks the whole log before any of it is set aside, so that an error gives the file's own row. */
export function prepareData(log: Log, settings: Partial<PriceRange>): StudyData {
  const { search, clicked, purchased, price } = log.design.config.columns;
  checkSearchLog(
    { [search]: log.search, [clicked]: log.clicked, [purchased]: log.purchased },
    { search, clicked, purchased },
  );
  const all = listSearches(log);
  const priceRange = plausiblePrices(log, settings);
  const plausible = withinPrices(log, all, priceRange);
  if (plausible.length === 0) {
    throw new TwosidedError(
      "invalid-data",
      `Every search shows a ${price} outside ${priceRange.minPrice || 0} to ${priceRange.maxPrice || Infinity}. Change the options minPrice and maxPrice (--min-price, --max-price).`,
    );
  }
  const notes = checkComparisons(log, all);
  const { demand, levels } = log.design;
  const seen = [demand.visible, demand.hidden, demand.beliefs, ...Object.values(levels)].flat();
  refusePriceFunctions(
    log,
    seen.map(({ formula }) => formula),
    rowsToJudge(plausible),
  );
  return { log, all, searches: withoutStrayClickless(log, plausible), priceRange, notes };
}

/** What to tell the reader, so that ids keep their spelling and numbers do not depend on theirs. */
function columnKinds(config: Config): Record<"text" | "labels" | "numbers", string[]> {
  const { labels, numeric } = designOf(config).columns;
  const { name, product, date, slot, price, nights, quantity } = config.columns;
  const numbers = [...numeric, slot, price, nights, quantity].flatMap((column) =>
    column === undefined || isSameName(column, date) ? [] : column,
  );
  return { text: name && name !== product ? [name] : [], labels, numbers };
}

/** A feature's column that starts with a word most likely holds categories. */
function withAdvice(error: unknown, { columns }: Config): unknown {
  if (!isTwosidedError(error)) return error;
  const [, name] = /Column "(.*)", row 1: "[^-+\d.].*" is not a number/.exec(error.message) ?? [];
  if (!name || Object.values(columns).some((role) => isSameName(name, role))) return error;
  const advice = 'If the column holds categories, list it under "categories" in the config.';
  return new TwosidedError(error.code, `${error.message} ${advice}`);
}

async function readData(
  data: string | TableInput,
  settings: Reading,
): Promise<StudyData & { source: string }> {
  const { config, keep, dateOrder, decimal, threads, signal } = settings;
  const columns = keep && [...new Set([...designOf(config).columns.used, ...keep])];
  if (typeof data !== "string") {
    const table = columns ? selectColumns(toTable(data), columns) : toTable(data);
    return { source: "given", ...prepareData(toLog(table, config, dateOrder), settings) };
  }
  const table = await readTable(data, {
    columns,
    ...columnKinds(config),
    decimal,
    threads,
    signal,
    compact: true,
  });
  try {
    return { source: basename(data), ...prepareData(toLog(table, config, dateOrder), settings) };
  } catch (error) {
    throw isTwosidedError(error)
      ? new TwosidedError(error.code, `${data}: ${error.message}`)
      : error;
  }
}

/** Reads a file or a table, and checks the columns that the config uses. */
export function loadData(
  data: string | TableInput,
  settings: Reading,
): Promise<StudyData & { source: string }> {
  return readData(data, settings).catch((error) => {
    throw withAdvice(error, settings.config);
  });
}

export function summariseData(
  source: string,
  { log, all, searches, priceRange, notes }: StudyData,
): DataSummary {
  const rows = log.price.length;
  const plausible = withinPrices(log, all, priceRange);
  return {
    source,
    rows,
    searches: all.length,
    setAside: {
      searches: all.length - plausible.length,
      rows: rows - countRows(plausible),
      ...priceRange,
    },
    strayClickless: plausible.length - searches.length,
    withClick: having(log.clicked, searches).length,
    withBooking: having(log.purchased, searches).length,
    inRandomOrder: having(log.randomOrder, searches).length,
    levels: Object.fromEntries(
      LEVELS.map((level) => [level, namesOf(log.design.levels[level])]),
    ) as DataSummary["levels"],
    ...(notes.length > 0 && { notes }),
    words: log.design.config.words,
  };
}
