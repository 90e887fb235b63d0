import { Random } from "@twosided/core-math";
import { expectedRevenue, simulateConsumers } from "@twosided/multi-purchase-ranking";
import type { Balancer } from "./balancer";
import { REGIONS } from "./catalogue";
import type { Demand } from "./demand";
import type { Page } from "./messages";

const AT_ONCE = 16;
const RELOAD_SHARE = 0.05;
/** This share of outcomes is sent twice, as by a browser that missed the answer. */
const RESEND_SHARE = 0.02;

export interface Sales {
  baskets: number;
  goods: number;
  passes: number;
}

/** Expected dollars per visitor. */
export interface Earnings {
  goods: number;
  bestGoods: number;
  pass: number;
  bestPass: number;
}

/** Simulated traffic. It keeps its own accounts, to check the learner's against. */
export class Visitors {
  readonly sales: Sales = { baskets: 0, goods: 0, passes: 0 };
  arrived = 0;
  private readonly random: Random;

  constructor(
    private readonly shop: Balancer,
    seed: number,
  ) {
    this.random = Random.fromSeed(seed, "visitors");
  }

  /** @param onArrival called with each one's number, while others' requests are under way */
  async send(
    count: number,
    demand: Demand,
    onArrival: (number: number) => Promise<void>,
  ): Promise<Earnings> {
    const { random, sales } = this;
    const browse = simulateConsumers(demand.goods, { seed: random.integer(2 ** 31) });
    const earnings = { goods: 0, bestGoods: 0, pass: 0, bestPass: 0 };

    const visitAs = async (customer: string): Promise<void> => {
      const isBusiness = random.uniform() < 0.5;
      const visit = { customer, isBusiness, region: random.integer(REGIONS) };
      const { list, pass } = await this.post<Page>("/visits", visit, RELOAD_SHARE);
      const chance = demand.passChance(isBusiness, pass.price);
      if (random.uniform() < chance) {
        sales.passes++;
        await this.post("/passes", { id: pass.id }, RESEND_SHARE);
      }
      const basket = { ...browse(list.ranking), id: list.id };
      sales.baskets++;
      sales.goods += basket.purchased.length;
      await this.post("/baskets", basket, RESEND_SHARE);

      const best = demand.best(visit);
      earnings.goods += expectedRevenue(demand.goods, list.ranking) / count;
      earnings.bestGoods += best.goods / count;
      earnings.pass += (pass.price * chance) / count;
      earnings.bestPass += best.pass / count;
    };

    const last = this.arrived + count;
    const queue = async (): Promise<void> => {
      while (this.arrived < last) {
        const number = ++this.arrived;
        await onArrival(number);
        await visitAs(`visitor ${number}`);
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, queue));
    return earnings;
  }

  private async post<Answer>(path: string, body: object, twiceShare: number): Promise<Answer> {
    if (this.random.uniform() < twiceShare) await this.shop.post(path, body);
    return this.shop.post<Answer>(path, body);
  }
}
