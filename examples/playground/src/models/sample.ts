import { Random } from "@twosided/core-math";
import { formatTable } from "@twosided/report";
import { HOTELS } from "./hotels";
import { COEFFICIENTS, LISTINGS, searchModel, VISITORS } from "./town";

/** The town's visitors of average thrift, shown its hotels in random order at random prices. */
export function sampleLog(searches = 4000): { csv: string; truth: Record<string, number> } {
  const random = Random.fromSeed(1, "sample");
  const lists = Array.from({ length: searches }, (_, search) => {
    const visitor = random.integer(VISITORS.length);
    const shown = random.shuffle(LISTINGS.filter((listing) => listing.search === visitor));
    return shown.map((listing, index) => ({
      ...listing,
      search: search + 1,
      slot: index + 1,
      price: Math.round(listing.price + 40 + 180 * random.uniform()),
      thrift: 0,
    }));
  }).flat();
  const { clicked, purchased } = searchModel(1).simulate(lists, { seed: 1 });
  const rows = lists.map(({ search, hotel, slot, price, stars, match }, row) => ({
    search_id: search,
    hotel: HOTELS[hotel].name,
    position: slot,
    random_order: 1,
    price,
    stars,
    match,
    clicked: clicked[row],
    booked: purchased[row],
  }));
  return { csv: formatTable(rows, { format: "csv" }), truth: COEFFICIENTS };
}
