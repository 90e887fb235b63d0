import type { Kept } from "../learner";
import type { CustomerKey } from "./visits";

export interface OpenQuote {
  /** How many quotes came before it. */
  number: number;
  id: number | string;
  /** Null if a reload may not repeat it. */
  price: number | null;
  features: Float64Array;
  isRefused?: true;
}

/** A customer's first quote and her reloads. It has one outcome. */
export interface OpenVisit {
  customer: CustomerKey | null;
  /** Null if it is not learned from. */
  kept: Kept | null;
  quotes: OpenQuote[];
  /** How many of its quotes have no outcome yet. */
  unanswered: number;
  /** Set on the quotes of a version 1 save, whose policy promised to wait for their outcomes. */
  neverExpires?: true;
}

export interface Entry {
  visit: OpenVisit;
  quote: OpenQuote;
}

/** The visits that have no outcome yet, by quote and by customer. */
export class OpenQuotes {
  private readonly byNumber = new Map<number, Entry>();
  private readonly byServerId = new Map<string, Entry>();
  private readonly byCustomer = new Map<CustomerKey, OpenVisit>();

  constructor(visits: OpenVisit[] = []) {
    for (const visit of visits) {
      if (visit.customer !== null) this.byCustomer.set(visit.customer, visit);
      for (const quote of visit.quotes) this.index({ visit, quote });
    }
  }

  private index(entry: Entry): void {
    const { number, id } = entry.quote;
    this.byNumber.set(number, entry);
    if (typeof id === "string") this.byServerId.set(id, entry);
  }

  /** By a quote's number, or by a server's id. */
  find(key: number | string): Entry | undefined {
    return typeof key === "string" ? this.byServerId.get(key) : this.byNumber.get(key);
  }

  /** Her latest open visit. */
  visitOf(customer: CustomerKey | null): OpenVisit | undefined {
    return customer === null ? undefined : this.byCustomer.get(customer);
  }

  open(customer: CustomerKey | null, kept: Kept | null, quote: OpenQuote): void {
    const visit = { customer, kept, quotes: [quote], unanswered: 1 };
    if (customer !== null) this.byCustomer.set(customer, visit);
    this.index({ visit, quote });
  }

  join(visit: OpenVisit, quote: OpenQuote): void {
    visit.quotes.push(quote);
    visit.unanswered++;
    this.index({ visit, quote });
  }

  close(visit: OpenVisit): void {
    for (const { number, id } of visit.quotes) {
      this.byNumber.delete(number);
      if (typeof id === "string") this.byServerId.delete(id);
    }
    const { customer } = visit;
    if (customer !== null && this.byCustomer.get(customer) === visit)
      this.byCustomer.delete(customer);
  }

  /** Oldest first. */
  visits(): OpenVisit[] {
    return [...new Set(Array.from(this.byNumber.values(), ({ visit }) => visit))].sort(
      (a, b) => a.quotes[0].number - b.quotes[0].number,
    );
  }
}
