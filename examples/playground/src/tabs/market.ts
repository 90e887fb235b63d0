import { REFERENCE, type MarketSettings } from "../models/settings";
import { find } from "../page/dom";
import { percent, times } from "../page/format";
import type { Controls, Lab } from "../page/lab";
import { startTown } from "./town";

const controls: Controls<MarketSettings> = {
  personalisation: {
    label: "Personalisation",
    hint: "From one list for all, to a list that fits each visitor’s taste.",
    range: [0, 1],
    step: 0.1,
    opening: 0.5,
    reading: percent,
  },
  priceWeight: {
    label: "Weight on price",
    hint: "How much the ranker favours cheap hotels. At 1×, it weighs price as the average visitor does.",
    range: [0, 3],
    step: 0.25,
    opening: REFERENCE.priceWeight,
    reading: times,
  },
  searchCost: {
    label: "Search cost",
    hint: "The effort of opening a listing. The higher it is, the fewer hotels a visitor compares.",
    range: [0.25, 2],
    step: 0.25,
    opening: REFERENCE.searchCost,
    reading: times,
  },
  commission: {
    label: "Commission",
    hint: "The platform’s share of each booking.",
    range: [0, 0.3],
    step: 0.05,
    opening: REFERENCE.commission,
    reading: percent,
  },
};

export function startMarket(panel: HTMLElement): Lab<MarketSettings> {
  const lab = startTown<MarketSettings>(panel, { controls });
  find("#market-reference").addEventListener("click", () => lab.move(REFERENCE));
  return lab;
}
