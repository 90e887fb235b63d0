import { Dice } from "./random.js";
import { makeShelf, Visitor } from "./visitor.js";

/** The logged columns that describe a product. Shipping is withheld where it would be the missing instrument. */
function productColumns({ finishEffect, demandShock, hasInstrument }) {
  const hasShipping = hasInstrument || demandShock === 0;
  return [
    "sku",
    "seller",
    "rating",
    "size",
    ...(finishEffect ? ["finish"] : []),
    ...(hasShipping ? ["ship"] : []),
  ];
}

/** The log as CSV. A visitor who is shown a random order does not know it, and keeps her beliefs. */
export function writeLog(world, { prices, beliefs }) {
  const { traits } = world;
  const columns = productColumns(traits);
  const lines = [
    ["qid", "cat", "day", ...columns, "price", "rank", "member", "rnd", "click", "buy"].join(),
  ];
  let qid = 0;
  world.markets.forEach((market, m) => {
    const dice = new Dice("log", world.name, m);
    const visitor = new Visitor(world, market, dice);
    const shelf = makeShelf(market, world.rankings.baseline, prices[m], beliefs);
    const level = shelf.score.map(() => 0);
    const cells = market.products.map((product, j) =>
      [market.cat, market.day, ...columns.map((name) => product[name]), prices[m][j]].join(),
    );
    for (let search = 0; search < market.searches; search++, qid++) {
      const isRandom = dice.uniform() < traits.randomShare;
      visitor.next();
      visitor.rank(isRandom ? level : shelf.score);
      visitor.search(shelf);
      if (!traits.keepsClickless && !visitor.clicked.subarray(0, visitor.length).includes(1))
        continue;
      for (const j of visitor.shown.subarray(0, visitor.length)) {
        const slot = visitor.order.indexOf(j);
        const flags = `${+visitor.isMember},${+isRandom},${visitor.clicked[slot]},${+(visitor.bought === j)}`;
        lines.push(`${qid},${cells[j]},${slot + 1},${flags}`);
      }
    }
  });
  return `${lines.join("\n")}\n`;
}

/** What an analyst who knows the log's columns, and nothing of the truth, would tell the study. */
export function writeConfig({ traits }) {
  return {
    columns: {
      search: "qid",
      product: "sku",
      seller: "seller",
      slot: "rank",
      price: "price",
      clicked: "click",
      purchased: "buy",
      market: "cat",
      date: "day",
      randomOrder: "rnd",
    },
    demand: {
      visible: ["rating", "size"],
      hidden: traits.finishEffect ? ["finish"] : [],
      priceShifters: ["member"],
      ...(traits.hasInstrument && { instruments: ["ship"] }),
    },
    levels: { personalized: ["member"] },
  };
}

export function writePolicy({ weights, slope, noise }) {
  const terms = Object.entries(weights).map(([name, weight]) => `${weight} * ${name}`);
  return { score: `${terms.join(" + ")} - ${-slope} * logPrice`, noise };
}
