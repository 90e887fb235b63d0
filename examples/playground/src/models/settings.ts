export interface MarketSettings {
  /** The share of the ranker's score for a match that is this visitor's own, and not the average. */
  personalisation: number;
  /** The ranker's weight on price, as a multiple of the average visitor's. */
  priceWeight: number;
  /** A multiple of the reference cost of opening the top listing. */
  searchCost: number;
  commission: number;
}

/** What every gain is measured from. */
export const REFERENCE: MarketSettings = {
  personalisation: 0,
  priceWeight: 1,
  searchCost: 1,
  commission: 0.15,
};

/** One change to the reference market. Hotels are named. */
export type Policy =
  | { policy: "commission"; commission: number }
  | { policy: "tax"; tax: number }
  | { policy: "unitTax"; unitTax: number }
  | { policy: "cap"; cap: number }
  | { policy: "boost"; hotel: string; boost: number }
  | { policy: "pin"; hotel: string }
  | { policy: "merge"; hotel: string; partner: string }
  | { policy: "remove"; hotel: string };
