import { logistic, Random, type Table } from "@twosided/core-math";
import { clamp, power } from "@twosided/core-math/internal";
import { DAY, toLog, type Log } from "@twosided/study/internal";
import { EARLY_DAYS, TYPICAL_PAST_PRICE } from "../expedia";
import type { SimulationSettings } from "../options";
import { CALIBRATIONS, type Calibration } from "./parameters";
import { stratifiedDraws, type Draws } from "./stratify";

type Cells = Record<string, number>;

const HOME_COUNTRY = 1;
const AVAILABILITY = 0.9;
const STAY = Date.UTC(2013, 5, 15);
const SUB_PERIODS = [0, 1].flatMap((weekend) =>
  [false, true].map((isEarly) => ({ weekend, isEarly })),
);

function shock(reach: number, random: Draws): number {
  return 1 + reach * (2 * random.uniform() - 1);
}

function drawHotel(id: number, calibration: Calibration, random: Draws): Cells {
  const stars = calibration.stars[random.integer(calibration.stars.length)];
  const quality = stars || 2.5;
  const centrality = random.normal();
  const review = clamp(Math.round(2 * (3 + 0.27 * quality + 0.5 * random.normal())) / 2, 1, 5);
  const location1 = clamp(2 + 0.3 * quality + 0.85 * centrality, 0, 7);
  const base = calibration.baseCosts[Math.max(stars, 2) - 2];
  return {
    prop_id: id,
    prop_starrating: stars,
    prop_review_score: random.uniform() < 0.05 ? 0 : review,
    prop_brand_bool: +(random.uniform() < 0.6),
    prop_location_score1: location1,
    prop_location_score2:
      random.uniform() < 0.1 ? NaN : logistic(-2.2 + 0.3 * centrality + 0.85 * random.normal()),
    baseCost: base * shock(calibration.costShocks.hotel, random),
  };
}

function drawOffers(
  hotels: Cells[],
  { costShocks }: Calibration,
  drawsFor: (count: number) => Draws[],
): Cells[] {
  const chances = drawsFor(hotels.length);
  const open = hotels.filter((_, index) => index < 2 || chances[index].uniform() < AVAILABILITY);
  return drawsFor(open.length).map((random, index) => ({
    ...open[index],
    promotion_flag: +(random.uniform() < 0.2),
    baseCost: open[index].baseCost * shock(costShocks.period, random),
  }));
}

function drawConsumer(
  { weekend, isEarly }: (typeof SUB_PERIODS)[number],
  { history, randomOrder }: Calibration,
  random: Random,
): Cells {
  const hasHistory = random.uniform() < history;
  const wealth = random.normal();
  const wait = Math.floor(-40 * Math.log(random.uniform()));
  return {
    srch_length_of_stay: 1 + Math.min(Math.floor(-1.8 * Math.log(random.uniform())), 9),
    srch_booking_window: isEarly ? EARLY_DAYS + 1 + wait : random.integer(EARLY_DAYS + 1),
    srch_saturday_night_bool: weekend,
    srch_adults_count: 1 + random.integer(3),
    srch_children_count: random.uniform() < 0.25 ? 1 + random.integer(2) : 0,
    visitor_location_country_id:
      random.uniform() < 0.3 ? HOME_COUNTRY + 1 + random.integer(5) : HOME_COUNTRY,
    visitor_hist_adr_usd: hasHistory ? TYPICAL_PAST_PRICE * Math.exp(0.45 * wealth) : NaN,
    visitor_hist_starrating: hasHistory
      ? clamp(3.4 + 0.45 * wealth + 0.5 * random.normal(), 1, 5)
      : NaN,
    random_bool: +(random.uniform() < randomOrder),
  };
}

export interface Population {
  /** Who searches and what is on offer. Prices, slots and clicks are yet to be filled in. `baseCost` is a column. */
  log: Log;
  /** By row: the hotel's cost of its first room-night in that sub-period. */
  baseCost: Float64Array;
  searchesPerMarket: number;
}

/** Draws hotels and searches. */
export function drawPopulation(settings: SimulationSettings, seed: number): Population {
  const random = Random.fromSeed(seed, "population");
  const calibration = CALIBRATIONS[settings.market];
  const drawsFor = (count: number): Draws[] =>
    calibration.isStratified ? stratifiedDraws(count, random) : Array(count).fill(random);
  const markets = Array.from({ length: settings.destinations }, (_, index) => {
    const hotels = drawsFor(settings.hotels).map((draws, hotel) =>
      drawHotel(100 * (index + 1) + hotel, calibration, draws),
    );
    return SUB_PERIODS.map((period) => ({
      destination: index + 1,
      period,
      offers: drawOffers(hotels, calibration, drawsFor),
      size: power(index + 1, -calibration.sizeDecay),
    }));
  }).flat();
  const totalSize = markets.reduce((total, { size }) => total + size, 0);
  const counts = markets.map(({ size }) => Math.ceil((settings.searches * size) / totalSize));
  const rowCount = markets.reduce(
    (total, { offers }, market) => total + counts[market] * offers.length,
    0,
  );

  const columns: Record<string, Float64Array> = {};
  const column = (name: string): Float64Array => (columns[name] ??= new Float64Array(rowCount));
  const dates: string[] = new Array(rowCount);
  let row = 0;
  let search = 0;
  markets.forEach(({ destination, period, offers }, market) => {
    const offered = Object.keys(offers[0]).map(
      (name) => [column(name), offers.map((offer) => offer[name])] as const,
    );
    for (let i = 0; i < counts[market]; i++, row += offers.length) {
      const consumer: Cells = {
        srch_id: ++search,
        srch_destination_id: destination,
        ...drawConsumer(period, calibration, random),
      };
      for (const name in consumer) column(name).fill(consumer[name], row, row + offers.length);
      for (const [values, ofOffers] of offered) values.set(ofOffers, row);
      column("position").set(
        offers.map((_, slot) => slot + 1),
        row,
      );
      dates.fill(
        new Date(STAY - DAY * consumer.srch_booking_window).toISOString(),
        row,
        row + offers.length,
      );
    }
  });

  const { baseCost } = columns;
  const [zeros, ones, unknown] = [0, 1, NaN].map((value) => new Float64Array(rowCount).fill(value));
  const unrecorded = [
    "gross_bookings_usd",
    "prop_log_historical_price",
    "srch_query_affinity_score",
    "orig_destination_distance",
  ];
  const table: Table = {
    ...columns,
    ...Object.fromEntries(
      [...unrecorded, ...[1, 2, 3, 4, 5, 6, 7, 8].map((rival) => `comp${rival}_rate`)].map(
        (name) => [name, unknown],
      ),
    ),
    date_time: dates,
    prop_country_id: ones,
    srch_room_count: ones,
    price_usd: baseCost.map((cost) => 1.8 * cost + 90),
    click_bool: zeros,
    booking_bool: zeros,
  };
  return {
    log: toLog(table, calibration.config),
    baseCost,
    searchesPerMarket: search / markets.length,
  };
}
