import { Random } from "@twosided/core-math";
import { functionOption, parseOptions, seedOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { invalidData, isProduct, slotsOption, unknownProduct } from "./checks";
import type { Feedback } from "./feedback";
import type { RankingLearner } from "./learner";
import { allProducts, ListBuilder } from "./list-builder";
import { toOffers, type PurchaseModel } from "./model";
import { listValue, type Offers } from "./offers";

/** Slots that fewer consumers reach add less to a round's regret than rounding does. */
const NEGLIGIBLE_REACH = 1e-13;

const MAX_ROUNDS = 100_000_000;
/** Feedback that waits is held in memory. */
const MAX_WAITING = 1_000_000;

function drawVisit(offers: Offers, ranking: ArrayLike<number>, random: Random): Feedback {
  const { probabilities, leave, leavePerPurchase } = offers;
  const purchased: number[] = [];
  let viewed = 0;
  while (viewed < ranking.length) {
    const product = ranking[viewed++];
    if (!isProduct(product, probabilities.length)) {
      throw unknownProduct(`ranking[${viewed - 1}]`, product, probabilities.length);
    }
    const buys = random.uniform() < probabilities[product];
    if (buys) purchased.push(product);
    if (random.uniform() < (buys ? leave + leavePerPurchase : leave)) break;
  }
  return { ranking, viewed, purchased };
}

const consumersSchema = z.strictObject({ seed: seedOption });

/** A stream of consumers: each call shows one of them a ranking, and returns what she did. */
export function simulateConsumers(
  model: PurchaseModel,
  options: z.input<typeof consumersSchema> = {},
): (ranking: ArrayLike<number>) => Feedback {
  const { seed } = parseOptions("simulateConsumers", consumersSchema, options);
  const random = Random.fromSeed(seed, "consumers");
  const offers = toOffers(model);
  return (ranking) => drawVisit(offers, ranking, random);
}

const regretSchema = z.strictObject({
  /** The number of consumers, up to 100 million. */
  rounds: z.int().min(1).max(MAX_ROUNDS),
  /** The rounds after which regret is reported. By default, the last alone. */
  reportAt: z.array(z.int().min(1)).optional(),
  /** Draws a consumer's context. It is needed when the truth is a function of the context. */
  drawContext: functionOption<(random: Random) => ArrayLike<number>>().optional(),
  /** Feedback is handed over once this many consumers' worth has gathered. */
  batchSize: z.int().min(1).max(MAX_WAITING).default(1),
  /** Feedback starts to gather this many rounds after its visit. */
  delay: z.int().min(0).max(MAX_WAITING).default(0),
  seed: seedOption,
});

export type RegretOptions = z.input<typeof regretSchema>;

/**
 * Runs a learner against simulated consumers. Regret is the sum over rounds of the best list's
 * expected revenue, with the learner's number of slots, less that of the list shown.
 */
export function simulateRegret(
  learner: RankingLearner,
  truth: PurchaseModel | ((context: ArrayLike<number>) => PurchaseModel),
  options: RegretOptions,
): { round: number; regret: number }[] {
  const parsed = parseOptions("simulateRegret", regretSchema, options);
  const { rounds, drawContext, batchSize, delay, seed } = parsed;
  const reportAt = new Set(parsed.reportAt ?? [rounds]);
  if ([...reportAt].some((round) => round > rounds)) {
    throw invalidData(`"reportAt" must not exceed the ${rounds} rounds.`);
  }
  if (typeof truth === "function" && !drawContext) {
    throw invalidData('A model that depends on the context needs the option "drawContext".');
  }
  const consumers = Random.fromSeed(seed, "consumers");
  const contexts = Random.fromSeed(seed, "contexts");
  const products = allProducts(learner.productCount);
  const builder = new ListBuilder(
    products.length,
    slotsOption.parse(learner.provenance.options.slots),
  );
  const waiting: Feedback[] = [];
  const rows = [];
  let offers: Offers | undefined;
  let best = 0;
  let regret = 0;
  let delivered = 0;
  for (let round = 1; round <= rounds; round++) {
    const context = drawContext?.(contexts);
    if (!offers || typeof truth === "function") {
      offers = toOffers(typeof truth === "function" ? truth(context ?? []) : truth, offers);
      if (offers.revenues.length !== products.length) {
        throw invalidData(
          `The model has ${offers.revenues.length} products, and the learner ${products.length}.`,
        );
      }
      best = listValue(offers, builder.best(offers, products), NEGLIGIBLE_REACH);
    }
    const ranking = learner.rank(context);
    regret += best - listValue(offers, ranking, NEGLIGIBLE_REACH);
    waiting[(round - 1) % (batchSize + delay)] = drawVisit(offers, ranking, consumers);
    if (round - delivered === batchSize + delay) {
      while (delivered < round - delay) learner.observe(waiting[delivered++ % (batchSize + delay)]);
    }
    if (reportAt.has(round)) rows.push({ round, regret });
  }
  return rows;
}
