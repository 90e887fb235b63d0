// Small simulated files, under the names that samples give to the reader's own.
import { gzipSync } from "node:zlib";

async function csv(columns) {
  const { default: Papa } = await import("papaparse");
  const values = Object.values(columns);
  const data = Array.from(values[0], (_, row) =>
    values.map((column) => (Number.isNaN(column[row]) ? null : column[row])),
  );
  return Papa.unparse({ fields: Object.keys(columns), data }, { newline: "\n" }) + "\n";
}

const ADDED_BY_THE_READER =
  /^(search|product|market|slot|price|nights|clicked|purchased|randomOrder|relevance|searchTime)$/;
const sessions = () => import("@twosided/learning-to-rank/sessions");

let shop;
const smallShop = () =>
  (shop ??= import("@twosided/study").then(({ simulateMarketplace }) =>
    simulateMarketplace({ searches: 1500, categories: 1, products: 6, months: 3, threads: 1 }),
  ));

const makers = {
  "shop.csv": async () => csv((await smallShop()).log),
  "shop.yaml": async () => JSON.stringify((await smallShop()).config),
  async "train.csv.gz"() {
    const { simulateMarket } = await import("@twosided/hotel-study");
    const simulation = { market: "price-war", searches: 1500, destinations: 2, hotels: 10 };
    const { log } = await simulateMarket({ simulation, threads: 1 });
    const own = Object.entries(log).filter(([name]) => !ADDED_BY_THE_READER.test(name));
    return gzipSync(await csv(Object.fromEntries(own)), { level: 1 });
  },
  async "sessions-train.csv"() {
    return csv((await sessions()).simulateSessions({ sessions: 200, items: 200 }));
  },
  async "sessions-test.csv"() {
    const log = (await sessions()).simulateSessions({ sessions: 20, items: 200, batch: 1 });
    // A simulated session ends in a clickout, which the challenge leaves for us to predict.
    const reference = log.reference.map((item, row) =>
      log.session_id[row] === log.session_id[row + 1] ? item : null,
    );
    return csv({ ...log, reference });
  },
  async "item_metadata.csv"() {
    return csv((await sessions()).simulateItemProperties({ items: 200 }));
  },
};

const made = {};

/** The contents, by name, of the stand-ins that the code names. */
export async function standInsFor(code) {
  const files = {};
  for (const name of Object.keys(makers)) {
    if (code.includes(`"${name}"`)) files[name] = await (made[name] ??= makers[name]());
  }
  return files;
}
