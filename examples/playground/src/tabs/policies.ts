import { HOTELS } from "../models/hotels";
import type { Policy } from "../models/settings";
import { dollars, percent } from "../page/format";
import type { Controls, Lab } from "../page/lab";
import { startTown } from "./town";

interface PolicySettings {
  policy: Policy["policy"];
  hotel: string;
  partner: string;
  commission: number;
  tax: number;
  unitTax: number;
  cap: number;
  boost: number;
}

const POLICIES: Record<Policy["policy"], { name: string; uses: (keyof PolicySettings)[] }> = {
  commission: { name: "New commission", uses: ["commission"] },
  tax: { name: "Tax on the price", uses: ["tax"] },
  unitTax: { name: "Tax on each night", uses: ["unitTax"] },
  cap: { name: "Price cap", uses: ["cap"] },
  boost: { name: "Boost a hotel", uses: ["hotel", "boost"] },
  pin: { name: "Pin a hotel first", uses: ["hotel"] },
  merge: { name: "Merge two hotels", uses: ["hotel", "partner"] },
  remove: { name: "Remove a hotel", uses: ["hotel"] },
};

const hotels = Object.fromEntries(HOTELS.map(({ name, stars }) => [name, `${name}, ${stars}★`]));

const controls: Controls<PolicySettings> = {
  policy: {
    label: "Policy",
    hint: "One change to today’s market. All else stays as it is.",
    choices: Object.fromEntries(Object.entries(POLICIES).map(([key, { name }]) => [key, name])),
    opening: "pin",
  },
  hotel: {
    label: "Hotel",
    hint: "The hotel that the policy singles out.",
    choices: hotels,
    opening: "Station",
  },
  partner: {
    label: "Partner",
    hint: "The two set their prices as one firm, and keep their listings and their costs.",
    choices: hotels,
    opening: "Exchange",
  },
  commission: {
    label: "Commission",
    hint: "The platform’s share of each booking. Today it is 15%.",
    range: [0, 0.3],
    step: 0.05,
    opening: 0.25,
    reading: percent,
  },
  tax: {
    label: "Tax rate",
    hint: "On the price before tax. Prices include it, so at the old prices hotels and the platform bear it.",
    range: [0, 0.3],
    step: 0.05,
    opening: 0.1,
    reading: percent,
  },
  unitTax: {
    label: "Tax a night",
    hint: "An amount on each booking, included in the price. No commission is charged on it.",
    range: [0, 40],
    step: 5,
    opening: 20,
    reading: dollars,
  },
  cap: {
    label: "Highest price",
    hint: "No hotel may charge more. It cuts the old prices too.",
    // Below $177 the Grand would sell at a loss, and no hotel can leave the model.
    range: [180, 340],
    step: 10,
    opening: 250,
    reading: dollars,
  },
  boost: {
    label: "Boost",
    hint: "Added to the hotel’s score. A boost of 1 lifts it as far as a price cut of about $120 would.",
    range: [-1, 2],
    step: 0.25,
    opening: 1,
    reading: (value) => String(value).replace("-", "−"),
  },
};

export function startPolicies(panel: HTMLElement): Lab<PolicySettings> {
  return startTown<PolicySettings>(panel, {
    controls,
    inUse: ({ policy }) => ["policy", ...POLICIES[policy].uses],
  });
}
