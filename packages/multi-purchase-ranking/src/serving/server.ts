import { Random, type Provenance } from "@twosided/core-math";
import { functionOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { type RankRequest } from "../checks";
import { readSnapshot } from "../saved";
import { Storefront } from "../storefront";
import { idSource, randomName, type RankingDecision } from "./decision";

const schema = z.strictObject({
  /** Called with each decision, before `decide` returns it. */
  log: functionOption<(decision: RankingDecision) => void>().optional(),
  /** For simulations: it fixes the random lists. Ids are never seeded. */
  seed: z.int().optional(),
});

export type RankingServerOptions = z.input<typeof schema>;

/** Makes lists from a learner's snapshot. It learns nothing, and has nothing to save. */
export class RankingServer {
  private front: Storefront;
  private readonly nextId = idSource();

  /** Made by `rankingServer`. */
  constructor(
    snapshot: unknown,
    private readonly options: RankingServerOptions,
  ) {
    const { blueprint, state } = readSnapshot(snapshot);
    const { seed } = options;
    const random = Random.fromSeed(seed ?? 0, seed === undefined ? randomName() : "random lists");
    this.front = new Storefront(blueprint, random, state);
  }

  /** That of the snapshot in use. */
  get version(): number {
    return this.front.version;
  }

  get provenance(): Provenance {
    return this.front.blueprint.provenance;
  }

  /** The list to show next, with its id and propensities. */
  decide(context?: ArrayLike<number>, request?: RankRequest): RankingDecision {
    const decision = this.front.decide(this.front.checkContext(context), request, this.nextId);
    this.options.log?.(decision);
    return decision;
  }

  /**
   * Takes up a snapshot unless it is no newer than the one in use, and returns whether it did. For
   * another learner's snapshots, start a new server.
   */
  update(snapshot: unknown): boolean {
    const { blueprint, state } = readSnapshot(snapshot);
    if (state.version <= this.version) return false;
    this.front = new Storefront(blueprint, this.front.random, state);
    return true;
  }
}

/** A server for any learner's `snapshot()`, given as text or parsed. Any number may run at once. */
export function rankingServer(snapshot: unknown, options?: RankingServerOptions): RankingServer {
  return new RankingServer(snapshot, parseOptions("rankingServer", schema, options));
}
