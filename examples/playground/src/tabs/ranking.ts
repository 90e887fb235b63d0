import type { learnRanking, RankingSettings } from "../models/ranking";
import { connect } from "../page/connect";
import { showTable } from "../page/dom";
import { count, dollars, finePercent, percent } from "../page/format";
import { startLab, type Controls, type Lab } from "../page/lab";
import { randomDraw, runLength, showLearners } from "./learners";

const SHOWN_SLOTS = 8;

const controls: Controls<RankingSettings> = {
  continueViewing: {
    label: "Patience",
    hint: "The chance of reading on after passing over a product.",
    range: [0.5, 0.95],
    step: 0.05,
    opening: 0.9,
    reading: percent,
  },
  continueBuying: {
    label: "Appetite",
    hint: "How much of that chance is left after a purchase. At 0%, nobody buys twice.",
    range: [0, 1],
    step: 0.1,
    opening: 0.5,
    reading: percent,
  },
  shoppers: runLength("Shoppers", "How many visits each shop learns from."),
  seed: randomDraw("Other products and other shoppers."),
};

export function startRanking(panel: HTMLElement): Lab<RankingSettings> {
  const simulator = connect<typeof learnRanking>(
    new Worker(new URL("../workers/ranking.ts", import.meta.url), { type: "module" }),
  );
  return startLab(panel, {
    controls,
    compute: (settings: RankingSettings) => simulator.call((learn) => learn(settings)),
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
