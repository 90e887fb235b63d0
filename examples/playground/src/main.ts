import { onDrop } from "./page/drop";
import { startTabs } from "./page/tabs";
import { fitFiles, startLog } from "./tabs/log";
import { startMarket } from "./tabs/market";
import { startPricing } from "./tabs/pricing";
import { startRanking } from "./tabs/ranking";

const chooseTab = startTabs({
  market: startMarket,
  pricing: startPricing,
  ranking: startRanking,
  log: startLog,
});

onDrop((files) => {
  chooseTab("log");
  fitFiles(files);
});
