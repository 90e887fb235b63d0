import { readFileSync, statSync } from "node:fs";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { pricingServer } from "@twosided/contextual-pricing-dp";
import { rankingServer } from "@twosided/multi-purchase-ranking";
import { ZodError } from "zod";
import { inStock, passFeatures } from "./catalogue";
import { PUBLISHED } from "./learner";
import { openLog } from "./log";
import { basketSchema, passSchema, visitSchema, type Page } from "./messages";

const MAX_BODY_BYTES = 10_000;

/** A server keeps nothing of its own. It answers a request only once the log has it. */
export function shopServer(folder: string): Server {
  const append = openLog(folder);
  const path = join(folder, PUBLISHED);
  let published = statSync(path).mtimeMs;
  const first = JSON.parse(readFileSync(path, "utf8"));
  const shelf = rankingServer(first.shelf, {
    log: (decision) => append({ kind: "list", decision }),
  });
  const seller = pricingServer(first.seller, {
    features: passFeatures,
    log: (decision) => append({ kind: "quote", decision }),
  });

  function takeUpSnapshots(): void {
    const { mtimeMs } = statSync(path);
    if (mtimeMs === published) return;
    published = mtimeMs;
    const snapshots = JSON.parse(readFileSync(path, "utf8"));
    shelf.update(snapshots.shelf);
    seller.update(snapshots.seller);
  }

  const routes: Record<string, (body: unknown) => unknown> = {
    "POST /visits"(body): Page {
      const { customer, isBusiness, region } = visitSchema.parse(body);
      takeUpSnapshots();
      const { id, ranking } = shelf.decide(undefined, { candidates: inStock(region) });
      return { list: { id, ranking }, pass: seller.quote(isBusiness, { customer }) };
    },
    "POST /baskets": (body) => append({ kind: "basket", basket: basketSchema.parse(body) }),
    "POST /passes": (body) => append({ kind: "pass", id: passSchema.parse(body).id }),
  };

  async function answer(request: IncomingMessage): Promise<[status: number, body: unknown]> {
    const route = routes[`${request.method} ${request.url}`];
    if (!route) return [404, { error: `The routes are ${Object.keys(routes).join(", ")}.` }];
    if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES)) {
      return [413, { error: `A body must state its length, of ${MAX_BODY_BYTES} bytes at most.` }];
    }
    try {
      return [200, route(await json(request)) ?? {}];
    } catch (error) {
      const isBadBody = error instanceof ZodError || error instanceof SyntaxError;
      return [isBadBody ? 400 : 500, { error: (error as Error).message }];
    }
  }

  return createServer(async (request, response) => {
    const [status, body] = await answer(request);
    response.statusCode = status;
    response.setHeader("content-type", "application/json").end(JSON.stringify(body));
  });
}
