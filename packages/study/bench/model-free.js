// How often the searches in random order mark a policy weak.
import { fitMarketplace } from "../dist/index.js";
import { CONFIG, QUICK, shuffledShop, STATED, withAClick } from "../test/shuffled-shop.js";

const POLICIES = {
  badges: { score: "badge", noise: 0.3 },
  worst: { score: "-rating", noise: 0.5 },
  pinned: { pin: { products: [0], slot: 1 } },
};
/** `stated` is the badge's effect in a stated model. Without it, a model is fitted that has no badge. */
const CASES = {
  "the true model": { runs: 40, badge: 1.5, stated: 1.5 },
  "the true model, without clickless searches": {
    runs: 40,
    badge: 1.5,
    stated: 1.5,
    keep: withAClick,
  },
  "a fitted model that is wrong": { runs: 10, badge: 1.5 },
  "a fitted model that is right": { runs: 10, badge: 0 },
};

for (const [name, { runs, badge, stated, keep = (log) => log }] of Object.entries(CASES)) {
  let alarms = 0;
  for (let seed = 1; seed <= runs; seed++) {
    const { log, demandWith } = shuffledShop({ badge, seed });
    const options = { config: CONFIG, ...STATED, demand: stated && demandWith(stated), seed };
    const marketplace = await fitMarketplace(keep(log), options);
    const { modelFree } = await marketplace.evaluate(POLICIES, QUICK);
    alarms += modelFree.rows.some(({ disagrees }) => disagrees);
  }
  console.log(`${name}: ${alarms} of ${runs}`);
}
