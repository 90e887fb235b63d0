import { normalQuantile } from "@twosided/core-math";
import { parseOptions, seedOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { uniformAt } from "../../data/hash";

export const worldSchema = z.strictObject({
  /** How many hotels there are. */
  items: z.int().min(25).max(10_000_000).default(1000),
  seed: seedOption,
});
export type SimulatedItemOptions = z.input<typeof worldSchema>;

/** A hotel's traits follow from the seed and its number, so no table of them is kept. */
export interface Hotel {
  id: string;
  /** Standard normal. The properties reveal luxury and style; only clickouts reveal charm. */
  luxury: number;
  style: number;
  charm: number;
  logPrice: number;
}

export function hotelAt(seed: number, index: number): Hotel {
  const [luxury, style, charm, markup] = [0, 1, 2, 3].map((trait) =>
    normalQuantile(uniformAt(seed, 4 * index + trait) + 2 ** -25),
  );
  return {
    id: String(index + 1),
    luxury,
    style,
    charm,
    logPrice: 4.5 + 0.3 * luxury + 0.3 * markup,
  };
}

const AMENITIES = 40;

/** The properties of the hotels of {@link simulateSessions} with the same `items` and `seed`. */
export function simulateItemProperties(options?: SimulatedItemOptions): {
  item_id: string[];
  properties: string[];
} {
  const { items, seed } = parseOptions("simulateItemProperties", worldSchema, options);
  const table = { item_id: [] as string[], properties: [] as string[] };
  for (let index = 0; index < items; index++) {
    const { id, luxury, style } = hotelAt(seed, index);
    const names = [];
    for (let amenity = 0; amenity < AMENITIES; amenity++) {
      const noise = 2 * uniformAt(~seed, AMENITIES * index + amenity) - 1;
      const threshold = (4 * amenity) / AMENITIES - 2;
      if ((amenity % 3 === 0 ? style : luxury) + noise > threshold)
        names.push(`Amenity ${amenity + 1}`);
    }
    table.item_id.push(id);
    table.properties.push(names.join("|"));
  }
  return table;
}
