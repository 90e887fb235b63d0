import type { Id } from "@twosided/core-math";
import { formatNumber, type Block, type Section } from "@twosided/report";
import { isScenario } from "../evaluate/rows";
import type { MarketplaceResults } from "../results";
import { count, labelOf, ofRevenue, percent, PRICING_LABELS, rowAt } from "./labels";
import { markedRows } from "./statuses";
import { capitalised, inCurrency, profitName, revenueName } from "./words";

const LISTED_SELLERS = 10;

function sellerBlocks(results: MarketplaceResults): Block[] {
  const {
    headline: ranker,
    products,
    bySeller,
    data: { words },
  } = results;
  if (ranker === null) return [];
  const pricing = products[0]?.pricing ?? "fixed";
  const totals = new Map<Id, { seller: string; profit: number; profitChange: number }>();
  for (const { seller, profit, profitChange } of bySeller.filter(isScenario({ ranker, pricing }))) {
    const total = totals.get(seller) ?? { seller: String(seller), profit: 0, profitChange: 0 };
    total.profit += profit;
    total.profitChange += profitChange;
    totals.set(seller, total);
  }
  if (totals.size === 0) return [];
  const status = rowAt(results.welfare, ranker, pricing)?.status;
  const sellers = [...totals.values()].sort(
    (a, b) => Math.abs(b.profitChange) - Math.abs(a.profitChange),
  );
  const [winners, losers] = [1, -1].map((sign) =>
    count(sellers.filter(({ profitChange }) => sign * profitChange > 0).length),
  );
  const { base, repriced } = results;
  const where =
    base.markets > repriced.markets
      ? ` in the ${count(repriced.markets)} markets that were solved`
      : "";
  return [
    {
      name: "sellers",
      table: sellers.slice(0, LISTED_SELLERS).map((row) => ({ ...row, status })),
      columns: [
        { key: "seller", label: capitalised(words.seller[0]), exact: true },
        { key: "profit", label: inCurrency("Profit under the policy", words), digits: 2 },
        { key: "profitChange", label: inCurrency("Δ Profit", words), digits: 2 },
      ],
      caption: `Under "${labelOf(ranker)}", ${winners} ${words.seller[1]} gain and ${losers} lose${where}${status === "ok" ? "" : ", but those counts are weak"}. These change most, over all their ${words.product[1]}. ${PRICING_LABELS[pricing]}.`,
    },
  ];
}

function groupBlocks(results: MarketplaceResults): Block[] {
  const { headline, byGroup, welfare, data } = results;
  const rows = byGroup.filter(({ ranker }) => ranker === headline);
  const groups = [...new Set(rows.map(({ group }) => group))];
  if (groups.length < 2) return [];
  const table = groups.map((group) => ({
    Consumers: String(group),
    ...Object.fromEntries(
      rows
        .filter((row) => row.group === group)
        .map(({ pricing, consumerSurplusChange, status }) => [
          PRICING_LABELS[pricing],
          { value: percent(ofRevenue(welfare, pricing, consumerSurplusChange)), status },
        ]),
    ),
  }));
  const caption = `Each group's change in surplus under "${labelOf(headline ?? "")}", as a share of all ${revenueName(data.words)}.`;
  return [{ name: "groups", table, caption }];
}

export function whoGainsSections(results: MarketplaceResults): Section[] {
  const blocks = [...sellerBlocks(results), ...groupBlocks(results)];
  return blocks.length > 0 ? [{ heading: "Who gains and who loses", blocks }] : [];
}

/** How noisy each new ranking is, and how much the headline depends on that. */
export function noiseSections(results: MarketplaceResults): Section[] {
  const { policies, data } = results;
  const { sensitivity } = markedRows(results);
  const ranked = policies.filter(({ ranking }) => ranking !== "today's");
  if (ranked.length === 0) return [];
  const stated = ranked.map(({ ranker, noise }) => `${labelOf(ranker)} ${formatNumber(noise)}`);
  const blocks: Block[] = [
    `A new ranking sorts each list by its score plus random noise. The less noise, the more a ${data.words.seller[0]}'s place answers to its price, so the noise is part of the policy. Its scale, in the units of each score, is: ${stated.join("; ")}.`,
  ];
  if (sensitivity.length > 0) {
    blocks.push({
      name: "noise",
      table: sensitivity.map((row) => ({
        status: row.status,
        pricing: PRICING_LABELS[row.pricing],
        noise: row.noise,
        consumers: percent(row.surplusChange),
        sellers: percent(row.profitChange),
        platform: percent(row.platformRevenueChange),
        note: row.isCertified ? "" : "not certified",
      })),
      columns: [
        { key: "pricing", label: "Pricing" },
        { key: "noise", label: "Noise", exact: true },
        { key: "consumers", label: "Consumer surplus" },
        { key: "sellers", label: capitalised(profitName(data.words)) },
        { key: "platform", label: "Platform revenue" },
        { key: "note", label: "" },
      ],
      caption: `"${labelOf(sensitivity[0].ranker)}" at half its noise, at its own, and at twice that. Each change is a share of ${revenueName(data.words)}.`,
    });
  }
  return [{ heading: "The noise of a new ranking", blocks }];
}
