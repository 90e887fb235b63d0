import { TwosidedError } from "@twosided/core-math";
import type { Arrival, Learner } from "../learner";
import type { Model } from "../model";
import { OpenQuotes, type Entry, type OpenQuote, type OpenVisit } from "./open-quotes";
import { quoteNumber, SeenIds, SERVER_ID, type SeenRuns } from "./quote-ids";
import { Visits, type CustomerKey } from "./visits";

export interface SavedLedger {
  quotes: number;
  open: OpenVisit[];
  visits: ReturnType<Visits["entries"]>;
  seen: SeenRuns;
  early: [string, EarlyOutcome][];
}

/** An outcome that came before its server's decision, after this many quotes. */
interface EarlyOutcome {
  demand: number;
  quotes: number;
}

export interface NewQuote {
  id: number | string;
  customer: CustomerKey | null;
  /** Null when her context was refused. */
  offer: { price: number; features: Float64Array } | null;
  magnitudes: Arrival["magnitudes"];
}

/** Matches outcomes to quotes, so that a learner hears of each visit once and of its outcome once. */
export class Ledger {
  quotes: number;
  readonly seen: SeenIds;
  private readonly open: OpenQuotes;
  private readonly visits: Visits;
  private readonly early: Map<string, EarlyOutcome>;

  constructor(
    public learner: Learner,
    private readonly model: Model,
    private readonly expiresAfter: number,
    saved?: SavedLedger,
  ) {
    this.quotes = saved?.quotes ?? 0;
    this.seen = new SeenIds(saved?.seen);
    this.open = new OpenQuotes(saved?.open);
    this.visits = new Visits(saved?.visits);
    this.early = new Map(saved?.early);
  }

  /** The latest quote of her open visit. */
  lastQuote(customer: CustomerKey | null): OpenQuote | undefined {
    return this.open.visitOf(customer)?.quotes.at(-1);
  }

  /** Reloads are priced anew from now on. Their outcomes still count. */
  withdrawPrices(): void {
    for (const { quotes } of this.open.visits()) for (const quote of quotes) quote.price = null;
  }

  // Whether the learner hears of an arrival depends on her count of quotes alone, never on her data.
  enter({ id, customer, offer, magnitudes }: NewQuote): void {
    const { learner, open } = this;
    const number = this.quotes++;
    const due = open.find(number - this.expiresAfter);
    if (due && !due.visit.neverExpires) this.close(due, this.model.refusal);

    const { visitLimit } = learner;
    const isAdmitted =
      customer === null || visitLimit === Infinity || this.visits.admit(customer, visitLimit);
    const visit = open.visitOf(customer);
    const quote = offer && { number, id, price: offer.price, features: offer.features };
    const isReload =
      quote && visit && (!isAdmitted || isSame(quote, visit.quotes[visit.quotes.length - 1]));
    if (isReload) open.join(visit, quote);
    if (quote && !isReload) {
      const { features } = quote;
      const kept = isAdmitted
        ? learner.arrive({ features, magnitudes, quotes: this.quotes })
        : null;
      open.open(customer, kept, quote);
    } else if (isAdmitted && learner.budget) this.enterBlank();

    if (typeof id !== "string") return;
    this.seen.add(id);
    const outcome = this.early.get(id);
    if (!outcome) return;
    this.early.delete(id);
    // Its age decides, and not whether others' outcomes happened to crowd it out.
    if (number - outcome.quotes < this.expiresAfter) this.observe(id, outcome.demand);
  }

  /** A visit that teaches nothing takes its turn all the same, or the times of releases would reveal it. */
  private enterBlank(): void {
    const features = new Float64Array(this.model.dimension);
    const kept = this.learner.arrive({ features, magnitudes: () => features, quotes: this.quotes });
    if (kept !== null) this.learner.learn(kept, { features, demand: this.model.refusal }, features);
  }

  observe(id: number | string, demand: number): boolean {
    const isServed = typeof id === "string" && SERVER_ID.test(id);
    const key = isServed ? id : quoteNumber(id as number);
    const entry = this.open.find(key);
    if (!isServed && (!((key as number) < this.quotes) || (entry && entry.quote.id !== id))) {
      const shown = typeof id === "string" ? `"${id}"; a policy's own ids are numbers` : String(id);
      throw new TwosidedError("invalid-data", `observe: no quote has the id ${shown}.`);
    }
    this.model.checkDemand(demand);
    if (!entry) return isServed && !this.seen.has(id) && this.hold(id, demand + 0);
    const { visit, quote } = entry;
    if (quote.isRefused) return false;
    // She may yet buy at another of her quotes.
    if (demand === this.model.refusal && --visit.unanswered > 0) quote.isRefused = true;
    else this.close(entry, demand + 0);
    return visit.kept !== null;
  }

  private close({ visit, quote }: Entry, demand: number): void {
    this.open.close(visit);
    if (visit.kept === null) return;
    const first = visit.quotes[0].features;
    const features = demand === this.model.refusal ? first : quote.features;
    this.learner.learn(visit.kept, { features, demand }, first);
  }

  private hold(id: string, demand: number): boolean {
    const { early, expiresAfter, quotes } = this;
    if (early.has(id)) return false;
    if (early.size >= expiresAfter) {
      for (const [old, outcome] of early) {
        if (quotes - outcome.quotes < expiresAfter) break;
        early.delete(old);
      }
    }
    if (early.size >= expiresAfter) {
      throw new TwosidedError(
        "too-large",
        `observe: ${expiresAfter} outcomes already wait for their decisions. Pass those to "record" first, or raise option "expiresAfter".`,
      );
    }
    early.set(id, { demand, quotes });
    return true;
  }

  save(): SavedLedger {
    return {
      quotes: this.quotes,
      open: this.open.visits(),
      visits: this.visits.entries(),
      seen: this.seen.runs,
      early: [...this.early],
    };
  }
}

function isSame(quote: OpenQuote, earlier: OpenQuote): boolean {
  return quote.features.every((entry, i) => entry === earlier.features[i]);
}
