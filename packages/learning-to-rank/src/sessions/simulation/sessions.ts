import { Random, toTable, type Table } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { hotelAt, worldSchema, type Hotel } from "./hotels";

const schema = worldSchema.extend({
  sessions: z.int().min(1).max(200_000).default(5000),
  /** How much a hotel gains from being cheaper than the two beside it, and loses from being dearer. */
  neighbourEffect: z.number().default(1),
  /** Each batch has other visitors and the same hotels, so a large log can be made in parts. */
  batch: z.int().min(0).default(0),
});
export type SimulatedSessionOptions = z.input<typeof schema>;
type Settings = z.output<typeof schema>;

const CITY_SIZE = 50;
const LIST_LENGTH = 25;
/** Six days from 1 November 2018, as in the challenge. */
const FIRST_SECOND = 1_541_030_400;
const SECONDS = 6 * 86_400;
const PLATFORMS = ["BR", "US", "DE", "UK", "MX", "IN"];
const GLANCES = ["info", "rating", "deals"].map((kind) => `interaction item ${kind}`);

interface Visitor {
  id: string;
  city: number;
  device: string;
  platform: string;
  style: number;
  priceWeight: number;
}

interface Offer extends Hotel {
  price: number;
  utility: number;
}

function drawVisitor(id: string, { items }: Settings, random: Random): Visitor {
  const cities = Math.max(1, Math.floor(items / CITY_SIZE));
  return {
    id,
    city: Math.floor(cities * random.uniform() ** 2),
    device: random.uniform() < 0.5 ? "mobile" : "desktop",
    platform: PLATFORMS[random.integer(PLATFORMS.length)],
    style: 0.5 * random.normal(),
    priceWeight: Math.exp(0.4 * random.normal()),
  };
}

/** The visitor's city, with this session's prices and tastes. */
function drawOffers(visitor: Visitor, { items, seed }: Settings, random: Random): Offer[] {
  return Array.from({ length: Math.min(items, CITY_SIZE) }, (_, index) => {
    const hotel = hotelAt(seed, visitor.city * CITY_SIZE + index);
    const logPrice = hotel.logPrice + 0.15 * random.normal();
    const appeal = 0.5 * hotel.luxury + 0.4 * hotel.charm + visitor.style * hotel.style;
    const utility = appeal - visitor.priceWeight * logPrice + 0.5 * random.normal();
    return Object.assign(hotel, { price: Math.ceil(Math.exp(logPrice)), utility });
  });
}

function drawList(offers: Offer[], byPrice: boolean, random: Random): Offer[] {
  const keyed = offers.map((offer) => ({
    offer,
    key: byPrice ? -offer.price : 0.5 * offer.charm + random.normal(),
  }));
  return keyed
    .sort((a, b) => b.key - a.key)
    .slice(0, LIST_LENGTH)
    .map(({ offer }) => offer);
}

/** The position that the visitor turns to next: mostly near the top, or a little below the last. */
function choose(
  list: Offer[],
  last: number,
  { neighbourEffect }: Settings,
  random: Random,
): number {
  const values = list.map(({ utility, price }, position) => {
    const above = list[position - 1]?.price ?? price;
    const below = list[position + 1]?.price ?? price;
    const contrast = Math.log((above * below) / price ** 2);
    const distance = position > last ? position - last : 2 + 2 * (last - position);
    return utility + neighbourEffect * contrast - 1.3 * Math.log(distance) + random.gumbel();
  });
  return values.indexOf(Math.max(...values));
}

function drawSession(
  visitor: Visitor,
  session: string,
  settings: Settings,
  random: Random,
): object[] {
  const rows: object[] = [];
  const city = `City ${visitor.city + 1}`;
  let [time, filters]: [number, string | null] = [FIRST_SECOND + random.integer(SECONDS), null];
  const record = (action: string, reference: string, pause: number, list?: Offer[]): void => {
    rows.push({
      user_id: visitor.id,
      session_id: session,
      timestamp: (time += Math.floor(-pause * Math.log(random.uniform()))),
      step: rows.length + 1,
      action_type: action,
      reference,
      platform: visitor.platform,
      city,
      device: visitor.device,
      current_filters: list ? filters : null,
      impressions: list?.map(({ id }) => id).join("|") ?? null,
      prices: list?.map(({ price }) => price).join("|") ?? null,
    });
  };
  const offers = drawOffers(visitor, settings, random);
  let list = drawList(offers, false, random);
  let last = -1;
  if (random.uniform() < 0.4) record("search for destination", city, 0);
  do {
    if (random.uniform() < 0.2) {
      const byPrice = random.uniform() < 0.3;
      filters = byPrice ? "Sort by Price" : "Good Rating";
      record(byPrice ? "change of sort order" : "filter selection", filters, 30);
      [list, last] = [drawList(offers, byPrice, random), -1];
    }
    let hasLooked = false;
    while (random.uniform() < 0.52) {
      [last, hasLooked] = [choose(list, last, settings, random), true];
      const { id } = list[last];
      const images = random.uniform() < 0.75 ? 1 + random.integer(18) : 0;
      if (images === 0)
        record(random.uniform() < 0.1 ? "search for item" : GLANCES[random.integer(3)], id, 40);
      for (let image = 0; image < images; image++)
        record("interaction item image", id, image === 0 ? 40 : 2);
    }
    const stays = last >= 0 && random.uniform() < (hasLooked ? 0.5 : 0.25);
    if (!stays) last = choose(list, last, settings, random);
    record("clickout item", list[last].id, stays ? 20 : 70, list);
  } while (random.uniform() < 0.43);
  return rows;
}

/**
 * A log in the challenge's format and proportions: about 17.5 events and 1.75 clickouts a session.
 * Visitors scroll down a list, look at hotels that suit them and click out. A fifth come back.
 */
export function simulateSessions(options?: SimulatedSessionOptions): Table {
  const settings = parseOptions("simulateSessions", schema, options);
  const random = Random.fromSeed(settings.seed, "sessions", settings.batch);
  const rows: object[] = [];
  let visitor: Visitor | undefined;
  for (let index = 1; index <= settings.sessions; index++) {
    const name = `${settings.batch}-${index}`;
    if (!visitor || random.uniform() > 0.2) visitor = drawVisitor(`user-${name}`, settings, random);
    rows.push(...drawSession(visitor, `session-${name}`, settings, random));
  }
  const table = toTable(rows);
  for (const name of ["timestamp", "step"]) table[name] = new Float64Array(table[name] as number[]);
  return table;
}
