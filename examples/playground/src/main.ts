import { onDrop } from "./page/drop";
import { startTabs } from "./page/tabs";
import { startFrontier } from "./tabs/frontier";
import { fitFiles, startLog } from "./tabs/log";
import { startMarket } from "./tabs/market";
import { startPolicies } from "./tabs/policies";
import { startPricing } from "./tabs/pricing";
import { startRanking } from "./tabs/ranking";

const chooseTab = startTabs({
  market: startMarket,
  policies: startPolicies,
  frontier: startFrontier,
  pricing: startPricing,
  ranking: startRanking,
  log: startLog,
});

onDrop((files) => {
  chooseTab("log");
  fitFiles(files);
});
