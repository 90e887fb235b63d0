import type { Block, Section } from "@twosided/report";
import type { MarketplaceResults } from "../results";
import { count, labelOf, percent } from "./labels";
import { markedRows } from "./statuses";

export function checksSection(results: MarketplaceResults): Section {
  const { checks, data } = results;
  const { smoothing } = markedRows(results);
  const {
    baselinePriceError,
    largestDeviationGain,
    products,
    heldPrices,
    priceLimit,
    pricesAtLimit,
    equilibria,
    fringe,
  } = checks;
  if (largestDeviationGain === null)
    return { heading: "Checks", blocks: ["No equilibrium was solved."] };
  const blocks: Block[] = [
    {
      list: [
        ...(baselinePriceError === null
          ? []
          : [
              `Solved from prices 20% away, the baseline returns the observed prices within ${percent(baselinePriceError, 3)}.`,
            ]),
        `On fresh draws, the most that any ${data.words.seller[0]} gains by moving its own prices, beyond simulation error, is ${percent(largestDeviationGain, 3)} of its profit.`,
        ...(equilibria
          ? [
              `${count(equilibria.certified)} of the ${count(equilibria.sought)} equilibria behind the welfare table are certified.`,
            ]
          : []),
        ...(fringe
          ? [
              `Some ${data.words.product[1]} that hardly sell are left out of the certificates, and the gain above may be one of theirs. They hold at most ${percent(fringe.share, 2)} of revenue, and their best prices would move surplus by at most about ${percent(fringe.error, 2)} of revenue.`,
            ]
          : []),
        ...(heldPrices > 0
          ? [
              `${count(heldPrices)} of ${count(products)} prices are held as observed, and are outside those two checks: no cost makes them their ${data.words.seller[0]}'s clear best.`,
            ]
          : []),
        ...(priceLimit
          ? [
              `Prices may rise or fall by a factor of ${priceLimit} at most. ${pricesAtLimit > 0 ? `Up to ${count(pricesAtLimit)} of ${count(products)} end` : "None ends"} at that limit.`,
            ]
          : []),
      ],
    },
  ];
  if (smoothing.length > 0) {
    blocks.push({
      name: "smoothing",
      table: smoothing.map(({ ranker, width, surplusChange, isCertified, status }) => ({
        status,
        policy: labelOf(ranker),
        width,
        change: percent(surplusChange),
        note: isCertified ? "" : "not certified",
      })),
      columns: [
        { key: "policy", label: "Policy", exact: true },
        { key: "width", label: "Width, in log price", exact: true },
        { key: "change", label: "Δ Surplus, share of revenue" },
        { key: "note", label: "" },
      ],
      caption:
        "These rankers' scores jump with price, so they are smoothed. This is the result after repricing, at three widths.",
    });
  }
  return { heading: "Checks", blocks };
}
