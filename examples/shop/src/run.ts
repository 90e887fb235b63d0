import { mkdtempSync, rmSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Progress } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { Balancer } from "./balancer";
import { Child } from "./child";
import { drawDemand } from "./demand";
import type { LearnerStatus } from "./learner";
import { logLength } from "./log";
import { Visitors, type Earnings, type Sales } from "./visitors";

/** Simulated traffic is far faster than real, so after this many it waits for the learner to catch up. */
const PERIOD = 500;

const schema = z.strictObject({
  visitors: z.int().min(5000).max(100_000).multipleOf(PERIOD).default(30_000),
  epsilon: z.number().min(0.01).max(100).default(1),
  seed: z.int().default(1),
});
export type ShopOptions = z.input<typeof schema>;

export interface ShopResults extends z.output<typeof schema> {
  /** Each ends with that visitor. */
  periods: (Earnings & { visitor: number })[];
  /** The last visitor of the old demand. */
  change: number;
  cold: number[];
  events: { visitor: number; event: string }[];
  /** By the visitors' own count. */
  sales: Sales;
  retries: number;
  learner: LearnerStatus;
}

/** Opens the shop in a temporary folder, sends it visitors, and kills two of its processes meanwhile. */
export async function runShop(
  options: ShopOptions,
  onProgress: (progress: Progress) => void,
): Promise<ShopResults> {
  const settings = parseOptions("runShop", schema, options);
  const { before, after, cold } = drawDemand(settings.seed);
  const folder = mkdtempSync(join(tmpdir(), "twosided-shop-"));
  const learner = new Child<LearnerStatus>("learner-worker.js", [folder, JSON.stringify(settings)]);
  const servers = [1, 2].map(() => new Child<AddressInfo>("server-worker.js", [folder]));
  const killAll = (): Promise<unknown> =>
    Promise.all([learner, ...servers].map((child) => child.kill()));
  process.once("exit", () => {
    // After Ctrl-C, a learner that still ran would make the folder again.
    void killAll();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });
  const balancer = new Balancer(servers);
  const visitors = new Visitors(balancer, settings.seed);

  const periodEnd = (share: number): number =>
    PERIOD * Math.round((share * settings.visitors) / PERIOD);
  const change = periodEnd(0.4);
  // Each comes within a period, while requests are under way and the learner is reading.
  const [serverDown, learnerDown] = [0.2, 0.6].map((share) => periodEnd(share) + 0.8 * PERIOD);
  const incidents = [
    { visitor: serverDown, event: "A server is killed", act: () => servers[0].kill() },
    { visitor: serverDown + PERIOD, event: "It is started again", act: () => servers[0].start() },
    { visitor: learnerDown, event: "The learner is killed", act: () => learner.kill() },
    { visitor: learnerDown + 2 * PERIOD, event: "It resumes", act: () => learner.start() },
  ];
  const events: ShopResults["events"] = [];
  const onArrival = async (visitor: number): Promise<void> => {
    const incident = incidents.find((one) => one.visitor === visitor);
    if (!incident) return;
    await incident.act();
    events.push({ visitor, event: incident.event });
  };
  const caughtUp = (): Promise<LearnerStatus> =>
    learner.until(({ offset }) => offset === logLength(folder));

  try {
    await learner.start();
    await Promise.all(servers.map((server) => server.start()));
    const periods = [];
    while (visitors.arrived < settings.visitors) {
      onProgress({ stage: "Serving visitors", done: visitors.arrived, total: settings.visitors });
      const earnings = await visitors.send(
        PERIOD,
        visitors.arrived < change ? before : after,
        onArrival,
      );
      periods.push({ visitor: visitors.arrived, ...earnings });
      if (learner.state) await caughtUp();
    }
    return {
      ...settings,
      periods,
      change,
      cold,
      events,
      sales: visitors.sales,
      retries: balancer.retries,
      learner: await caughtUp(),
    };
  } finally {
    await killAll();
    balancer.close();
  }
}
