import { TwosidedError } from "@twosided/core-math";
import type { EventDiagnostics } from "../log/diagnostics";
import type { Clickout } from "../log/event-log";
import { ITEM } from "../memory/counts";
import type { Memory } from "../memory/memory";
import type { Feature } from "./feature";
import { listFeatures } from "./list";
import { interactionFeatures, sessionFeatures } from "./session";
import { countFeatures, factorFeatures } from "./stage-one";
import { userFeatures } from "./user";
import { Visit } from "./visit";

/** Lists with a row for each item. List l holds rows `start[l]` to `start[l + 1] − 1`. */
export interface Lists {
  start: Int32Array;
  features: Record<string, Float32Array>;
}

/** Lists to train on, oldest first. */
export interface Examples extends Lists {
  /** The position clicked in each list, from 0. */
  clicked: Int32Array;
}

export function sliceExamples(examples: Examples, from: number, to: number): Examples {
  const first = examples.start[from];
  const end = examples.start[to];
  const columns = Object.entries(examples.features);
  return {
    start: examples.start.slice(from, to + 1).map((row) => row - first),
    features: Object.fromEntries(columns.map(([name, all]) => [name, all.subarray(first, end)])),
    clicked: examples.clicked.subarray(from, to),
  };
}

/** 4 GB, which is about 350,000 of the challenge's lists. */
const MAX_VALUES = 1e9;

const definitions = new Map<number, [string, Feature][]>();

/** Every feature, for a catalogue with this many factors. */
function defineFeatures(factors: number): [string, Feature][] {
  const features =
    definitions.get(factors) ??
    Object.entries({
      ...listFeatures,
      ...countFeatures,
      ...factorFeatures(factors),
      ...interactionFeatures,
      ...sessionFeatures,
      ...userFeatures,
    });
  definitions.set(factors, features);
  return features;
}

/** Computes the features of clickouts, for training and for live use alike. */
export class ListBuilder {
  private readonly start = [0];
  private readonly features: [string, Feature][];
  /** Feature after feature, `rows` apart. */
  private readonly values: Float32Array;

  /** @param rows how many the lists may hold in all */
  constructor(
    private readonly memory: Memory,
    private readonly rows: number,
    private readonly diagnostics: EventDiagnostics,
  ) {
    this.features = defineFeatures(memory.catalogue.width);
    if (rows * this.features.length > MAX_VALUES) {
      throw new TwosidedError(
        "too-large",
        `${rows} listed items with ${this.features.length} features exceed the limit of ${MAX_VALUES} values. Pass fewer events, or in training lower the option maxClickouts.`,
      );
    }
    this.values = new Float32Array(this.features.length * rows);
  }

  /** Call it while the memory's replay is paused at the clickout. */
  add(clickout: Clickout): void {
    const { values, diagnostics } = this;
    const visit = new Visit(clickout, this.memory);
    const { candidates } = visit;
    let at = this.start[this.start.length - 1];
    this.start.push(at + candidates.length);
    for (const [, feature] of this.features) {
      const value = feature(visit);
      if (typeof value === "number") values.fill(value, at, at + candidates.length);
      else for (let i = 0; i < candidates.length; i++) values[at + i] = value(candidates[i]);
      at += this.rows;
    }
    for (const { totals, factors } of candidates) {
      diagnostics.itemsWithoutProperties += +(!factors && this.memory.catalogue.width > 0);
      diagnostics.unknownItems += +(totals[ITEM.shown] + totals[ITEM.visits] === 0);
    }
    diagnostics.unknownUsers += +(visit.acts.length === visit.sessionActs.length);
    diagnostics.olderThanCounts += +(clickout.time < this.memory.base.history.clock);
  }

  finish(): Lists {
    const used = this.start[this.start.length - 1];
    const features: Lists["features"] = {};
    this.features.forEach(([name], index) => {
      features[name] = this.values.subarray(index * this.rows, index * this.rows + used);
    });
    return { start: Int32Array.from(this.start), features };
  }
}
