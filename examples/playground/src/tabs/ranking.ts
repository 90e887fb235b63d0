import type { learnRanking } from "../models/ranking";
import { connect } from "../page/connect";
import { showTable } from "../page/dom";
import { count, dollars, finePercent, percent } from "../page/format";
import { startLab } from "../page/lab";
import { showLearners } from "./learners";

const SHOWN_SLOTS = 8;

export function startRanking(panel: HTMLElement): void {
  const simulator = connect<typeof learnRanking>(
    new Worker(new URL("../workers/ranking.ts", import.meta.url), { type: "module" }),
  );
  startLab(panel, {
    readings: { continueViewing: percent, continueBuying: percent, shoppers: count, seed: count },
    compute: (settings) => simulator.call((learn) => learn(settings)),
    show({ learners, shelf }) {
      showLearners(panel, learners, { served: "Shoppers", scale: "linear" });
      showTable(
        "#ranking-shelf",
        "The best list",
        ["Product", "Price", "Chance of a sale", "Learned chance", "Learned slot"],
        shelf
          .slice(0, SHOWN_SLOTS)
          .map((row) => [
            `${row.slot}. ${row.product}`,
            dollars(row.price),
            finePercent(row.chance),
            finePercent(row.learnedChance),
            count(row.learnedSlot),
          ]),
      );
    },
  });
}
