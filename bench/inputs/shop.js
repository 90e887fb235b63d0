// A simulated shop for the study. Several cases share each log and each fit, so they are made once.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

export const SEARCHES = { unit: "searches", sizes: [3000, 30_000] };

const POLICIES = {
  best: { score: "2 * rating - logPrice", noise: 1 },
  dearer: { commission: 0.2 },
};

const made = new Map();

function once(key, make) {
  if (!made.has(key)) made.set(key, make());
  return made.get(key);
}

const study = () => import("@twosided/study");

function simulatedShop(searches) {
  return once(`log ${searches}`, async () => {
    const { log, config } = await (await study()).simulateMarketplace({ searches });
    return { log, config: { ...config, policies: POLICIES } };
  });
}

/** Each product adds a fee of up to 12%, which only its buyers' bills show. */
function withFees({ log, config }) {
  const paid = log.price.map((price, row) =>
    log.purchased[row] ? price * (1 + 0.04 * (log.product[row] % 4)) : NaN,
  );
  return {
    log: { ...log, paid },
    config: { ...config, columns: { ...config.columns, paid: "paid" } },
  };
}

/** Writes shop.csv and its config, shop.json. */
export async function writeShop({ size, folder }) {
  const { formatTable } = await import("@twosided/report");
  const { log, config } = await simulatedShop(size);
  writeFileSync(join(folder, "shop.csv"), formatTable(log, { format: "csv" }));
  writeFileSync(join(folder, "shop.json"), JSON.stringify(config));
}

function fittedShop(size, isFull) {
  return once(`fit ${size} ${isFull}`, async () => {
    const shop = await simulatedShop(size);
    const { log, config } = isFull ? withFees(shop) : shop;
    return (await study()).fitMarketplace(log, { config, levels: isFull ? ["personalized"] : [] });
  });
}

/** Writes marketplace.json. A full one has hidden fees and a trained ranker. */
export async function writeMarketplace({ size, folder }, { isFull = false } = {}) {
  writeFileSync(join(folder, "marketplace.json"), JSON.stringify(await fittedShop(size, isFull)));
}

/** Writes results.json, for the config's policies. */
export async function writeResults({ size, folder }) {
  const results = once(`results ${size}`, async () =>
    (await fittedShop(size, false)).evaluate(POLICIES, { intervals: "none" }),
  );
  writeFileSync(join(folder, "results.json"), JSON.stringify(await results));
}

/** Writes model.txt: trees in LightGBM's format, which step in price. */
export async function writeModel({ size, folder }) {
  const { fitLambdaMart } = await import("@twosided/learning-to-rank");
  const { log } = await simulatedShop(size);
  const roles = { query: "search", label: "clicked", features: ["rating", "price"] };
  const ranker = await fitLambdaMart(log, { ...roles, trees: 50, monotone: { price: -1 } });
  writeFileSync(join(folder, "model.txt"), ranker.toLightGbm());
}
