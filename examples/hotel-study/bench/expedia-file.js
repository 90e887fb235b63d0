// Writes a file with the format, size and sampling of Expedia's training set, for timing.
// Usage: node bench/expedia-file.js FILE [rows]
// Consumers search by Weitzman's rule. Prices are drawn and not solved for, so it has no true costs.
import { closeSync, openSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { logistic, Random } from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";

export const FULL_SIZE = 9_917_530;
const HOTELS = 140_000;
const DESTINATIONS = 18_800;
const SEARCHES = 400_000;
const FIRST_DAY = Date.UTC(2012, 10, 1);
const DAYS = 242;
const RANDOM_ORDER_SHARE = 0.3;
/** Of the searches in default order that have a click and no booking, this share is kept. */
const KEPT_WITHOUT_BOOKING = 0.009;
const LAMBDA = 0.28;
const SLOTS = Array.from({ length: 42 }, (_, i) => i + 1).filter(
  (slot) => ![5, 11, 17, 23].includes(slot),
);
/** How often each rival site has a rate. */
const RIVALS = [0.02, 0.41, 0.31, 0.06, 0.45, 0.05, 0.06, 0.39];

const HEADER = [
  "srch_id,date_time,site_id,visitor_location_country_id,visitor_hist_starrating",
  "visitor_hist_adr_usd,prop_country_id,prop_id,prop_starrating,prop_review_score,prop_brand_bool",
  "prop_location_score1,prop_location_score2,prop_log_historical_price,position,price_usd",
  "promotion_flag,srch_destination_id,srch_length_of_stay,srch_booking_window,srch_adults_count",
  "srch_children_count,srch_room_count,srch_saturday_night_bool,srch_query_affinity_score",
  "orig_destination_distance,random_bool",
  ...RIVALS.map((_, i) => `comp${i + 1}_rate,comp${i + 1}_inv,comp${i + 1}_rate_percent_diff`),
  "click_bool,gross_bookings_usd,booking_bool",
].join();

const cents = (value) => Math.round(100 * value) / 100;

function drawHotel(id, random) {
  const stars = random.uniform() < 0.03 ? 0 : clamp(Math.round(3.2 + 0.9 * random.normal()), 1, 5);
  const review = clamp(Math.round(2 * (3 + 0.27 * stars + 0.5 * random.normal())) / 2, 1, 5);
  const brand = +(random.uniform() < 0.63);
  const location1 = cents(clamp(2 + 0.3 * stars + 1.3 * random.normal(), 0, 7));
  const location2 = random.uniform() < 0.2 ? null : logistic(-2.4 + random.normal());
  const price = Math.exp(4.05 + 0.26 * (stars || 2.5) + 0.25 * random.normal());
  const shownReview = random.uniform() < 0.05 ? 0 : review;
  const past = random.uniform() < 0.14 ? 0 : cents(Math.log(1.15 * price));
  return {
    id,
    price,
    location1,
    cells: [id, stars, shownReview, brand, location1, location2?.toFixed(4) ?? "NULL", past].join(),
    visible: 0.22 * (stars || 2.5) + 0.06 * shownReview + 0.05 * brand,
    hidden: 0.03 * (location1 - 3) + 1.2 * ((location2 ?? 0.02) - 0.1),
    score: 0.9 * stars + 0.2 * shownReview + 0.17 * location1 + 4.9 * (location2 ?? -0.4),
  };
}

/** Sizes follow Zipf's law. Each destination is a stretch of all the hotels, so they overlap. */
function drawDestinations(random) {
  const total = Math.log(DESTINATIONS / 6);
  return Array.from({ length: DESTINATIONS }, (_, rank) => {
    const hotels = Math.round(36 + 6 * Math.sqrt(SEARCHES / (rank + 6.5) / total));
    const country = random.uniform() < 0.6 ? 219 : 1 + random.integer(170);
    const id = 1 + ((rank * 7919) % 28_403);
    return { id, country, hotels, first: random.integer(HOTELS - hotels) };
  });
}

function drawList(destination, hotels, isRandom, random) {
  const length = random.uniform() < 0.55 ? 29 + random.integer(6) : 5 + random.integer(24);
  const chosen = new Set();
  while (chosen.size < length) chosen.add(Math.floor(destination.hotels * random.uniform() ** 2));
  const offers = [...chosen].map((index) => {
    const hotel = hotels[destination.first + index];
    const promotion = +(random.uniform() < 0.21);
    const mistake = random.uniform() < 3e-4 ? 100 : 1;
    const price = cents(mistake * hotel.price * Math.exp(0.15 * random.normal() - 0.1 * promotion));
    const score = isRandom ? 0 : hotel.score + promotion - 1.5 * Math.log(price);
    return { hotel, promotion, price, bid: score + 1.5 * random.gumbel(), clicked: 0 };
  });
  offers.sort((a, b) => b.bid - a.bid).forEach((offer, rank) => (offer.slot = SLOTS[rank]));
  return offers;
}

/** One consumer's search. Returns what she clicked and booked. */
function search(offers, priceSlope, random) {
  const slope = priceSlope * Math.exp(0.3 * random.normal());
  let best = 4.05 + LAMBDA * random.gumbel() + (1 - LAMBDA) * random.gumbel();
  const worthOpening = [];
  for (const offer of offers) {
    const { hotel, promotion, price, slot } = offer;
    const seen = hotel.visible + 0.1 * promotion + slope * price + LAMBDA * random.gumbel();
    const reservation = seen + 2.7 - 0.22 * Math.log(slot);
    if (reservation > best) worthOpening.push({ offer, seen, reservation });
  }
  const clicks = [];
  let booked = null;
  for (const { offer, seen, reservation } of worthOpening.sort(
    (a, b) => b.reservation - a.reservation,
  )) {
    if (reservation <= best) break;
    clicks.push(offer);
    const utility = seen + offer.hotel.hidden + (1 - LAMBDA) * random.gumbel();
    if (utility > best) [best, booked] = [utility, offer];
  }
  return { clicks, booked };
}

function rivalCells(random) {
  return RIVALS.map((share) => {
    const draw = random.uniform() / share;
    if (draw > 1) return "NULL,NULL,NULL";
    return draw > 0.22 ? "0,0,NULL" : `${draw > 0.1 ? 1 : -1},0,${2 + random.integer(30)}`;
  }).join();
}

function drawSearch(id, destinations, hotels, rivals, random) {
  const destination = destinations[Math.floor(6 * (1 + DESTINATIONS / 6) ** random.uniform()) - 6];
  const isRandom = +(random.uniform() < RANDOM_ORDER_SHARE);
  const wealth = random.uniform() < 0.05 ? random.normal() : null;
  const offers = drawList(destination, hotels, isRandom, random);
  let outcome;
  do outcome = search(offers, -0.006 * Math.exp(-0.4 * (wealth ?? 0)), random);
  while (
    outcome.clicks.length === 0 ||
    !(isRandom || outcome.booked || random.uniform() < KEPT_WITHOUT_BOOKING)
  );
  for (const offer of outcome.clicks) offer.clicked = 1;

  const time = new Date(FIRST_DAY + 864e5 * DAYS * random.uniform()).toISOString();
  const wait = (mean) => Math.floor(-mean * Math.log(random.uniform()));
  const nights = 1 + wait(1.8);
  const rooms = 1 + wait(0.42);
  const visitor = [
    id,
    `${time.slice(0, 10)} ${time.slice(11, 19)}`,
    1 + random.integer(34),
    random.uniform() < 0.7 ? destination.country : 1 + random.integer(230),
    wealth === null ? "NULL" : cents(clamp(3.4 + 0.45 * wealth + 0.4 * random.normal(), 1, 5)),
    wealth === null ? "NULL" : cents(170 * Math.exp(0.45 * wealth)),
    destination.country,
  ].join();
  const query = [
    destination.id,
    nights,
    Math.min(wait(random.uniform() < 0.5 ? 10 : 66), 492),
    1 + random.integer(3),
    wait(0.7),
    rooms,
    random.integer(2),
  ].join();
  const distance = random.uniform() < 0.32 ? null : 1300 * -Math.log(random.uniform());
  const hasAffinity = random.uniform() < 0.064;
  return offers
    .sort((a, b) => a.hotel.id - b.hotel.id)
    .map((offer) => {
      const { hotel, slot, price, promotion, clicked } = offer;
      const affinity = hasAffinity ? (-24 + 8 * random.normal()).toFixed(4) : "NULL";
      const miles = distance === null ? "NULL" : cents(distance + 5 * random.uniform());
      const paid = cents(price * nights * rooms * (1.08 + 0.02 * hotel.location1));
      const booking = offer === outcome.booked ? `${paid},1` : "NULL,0";
      const others = rivals[random.integer(rivals.length)];
      return `${visitor},${hotel.cells},${slot},${price},${promotion},${query},${affinity},${miles},${isRandom},${others},${clicked},${booking}\r\n`;
    });
}

/** Writes whole searches until the file has at least `rows` rows. */
export function writeExpediaFile(path, rows = FULL_SIZE, seed = 1) {
  const random = Random.fromSeed(seed, "expedia file");
  const hotels = Array.from({ length: HOTELS }, (_, index) => drawHotel(index + 1, random));
  const destinations = drawDestinations(random);
  const rivals = Array.from({ length: 4096 }, () => rivalCells(random));
  const file = openSync(path, "w");
  writeFileSync(file, `${HEADER}\r\n`);
  for (let [id, written] = [1, 0]; written < rows; id++) {
    const lines = drawSearch(id, destinations, hotels, rivals, random);
    writeFileSync(file, lines.join(""));
    written += lines.length;
  }
  closeSync(file);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [path, rows = FULL_SIZE] = process.argv.slice(2);
  writeExpediaFile(path, Number(rows));
}
