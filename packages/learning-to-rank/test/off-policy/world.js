// A small shop in which every list can be enumerated. It shares no code with the estimators.
import { Random, sum, toTable } from "@twosided/core-math";

export const REWARDS = ["clicked", "purchased", "revenue"];
export const ROLES = { query: "query", slot: "slot", rewards: REWARDS };

/** Kinds of query, each with its own candidates. `old` is a poor score and `fresh` a better one. */
export function makeWorld({ kinds = 10, size = 6, slots = 3, behaviour = "item-position" } = {}) {
  const random = Random.fromSeed(1, "world");
  const offers = Array.from({ length: kinds }, (_, kind) =>
    Array.from({ length: size }, (_, item) => {
      const quality = random.normal();
      return {
        product: kind * size + item,
        appeal: 1 / (1 + Math.exp(0.5 - quality)),
        price: 10 + 20 * random.uniform(),
        old: 0.3 * quality + 0.5 * random.normal(),
        fresh: quality + 0.5 * random.normal(),
        coarse: Math.round(quality),
        pin: [2, 0, 9][item] ?? 0,
      };
    }),
  );
  return { offers, slots, behaviour };
}

/** Every list that a policy can show, with its chance. */
export function everyList(offer, slots, policy) {
  const { scores, noise = 0, randomShare = 0, pinned } = policy === "random" ? {} : policy;
  const pinOf = (item) => (pinned ? Math.min(item[pinned], offer.length) : 0);
  const nextChance = (item, left, above) => {
    const due = left.find((other) => pinOf(other) === above.length + 1);
    if (due || pinOf(item)) return +(item === due);
    const free = left.filter((other) => !pinOf(other));
    const scale =
      [noise].flat()[above.filter((other) => !pinOf(other)).length] ?? [noise].flat().at(-1);
    const score = (one) => one[scores] ?? 0;
    const best = Math.max(...free.map(score));
    const odds = (one) => (scale ? Math.exp((score(one) - best) / scale) : +(score(one) === best));
    return odds(item) / sum(free.map(odds));
  };
  const extend = (list, own, uniform) => {
    if (list.length === slots)
      return [{ list, chance: (1 - randomShare) * own + randomShare * uniform }];
    const left = offer.filter((item) => !list.includes(item));
    return left.flatMap((item) =>
      extend([...list, item], own && own * nextChance(item, left, list), uniform / left.length),
    );
  };
  return extend([], 1, 1);
}

/** A list's rewards. `happens` turns a chance into an outcome, or leaves it, to give the expectation. */
function visit({ behaviour }, list, happens = (chance) => chance) {
  let stays = 1;
  return list.map(({ appeal, price }, place) => {
    const clicked =
      behaviour === "cascade" ? stays * happens(appeal) : happens(appeal / (1 + 0.4 * place));
    const purchased = clicked * happens(appeal);
    stays -= purchased;
    return { clicked, purchased, revenue: purchased * price };
  });
}

export function trueValue(world, policy, reward) {
  const values = world.offers.flatMap((offer) =>
    everyList(offer, world.slots, policy).map(
      ({ list, chance }) => chance * sum(visit(world, list).map((earned) => earned[reward])),
    ),
  );
  return sum(values) / world.offers.length;
}

function rowsOf(query, offer, list, earned, weight = 1) {
  return offer.map(({ product, price, old, fresh, coarse, pin }, item) => {
    const place = list.indexOf(offer[item]);
    const { clicked = 0, purchased = 0, revenue = 0 } = earned[place] ?? {};
    const slot = place + 1 || NaN;
    return {
      query,
      weight,
      slot,
      product,
      price,
      old,
      fresh,
      coarse,
      pin,
      clicked,
      purchased,
      revenue,
    };
  });
}

/** Each possible list once, weighted by its chance, with its expected rewards. */
export function exactLog(world, logging) {
  let query = 0;
  const rows = world.offers.flatMap((offer) =>
    everyList(offer, world.slots, logging)
      .filter(({ chance }) => chance > 0)
      .flatMap(({ list, chance }) => rowsOf(query++, offer, list, visit(world, list), chance)),
  );
  return toTable(rows);
}

/** Returns a function that draws a log. */
export function logsOf(world, logging) {
  const lotteries = world.offers.map((offer) => everyList(offer, world.slots, logging));
  return (queries, seed) => {
    const random = Random.fromSeed(seed, "log");
    const rows = Array.from({ length: queries }, (_, query) => {
      const kind = random.integer(lotteries.length);
      let left = random.uniform();
      const { list } = lotteries[kind].find(({ chance }) => (left -= chance) < 0);
      const earned = visit(world, list, (chance) => +(random.uniform() < chance));
      return rowsOf(query, world.offers[kind], list, earned);
    });
    return toTable(rows.flat());
  };
}
