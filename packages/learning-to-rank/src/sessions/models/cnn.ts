import { Random, TwosidedError } from "@twosided/core-math";
import { clamp, pause, readSaved } from "@twosided/core-math/internal";
import { z } from "zod";
import type { Examples, Lists } from "../features/lists";
import { adam } from "./adam";
import type { Learner, Member } from "./member";
import type { Batch, Weights } from "./network";
import {
  fitScaling,
  keepingStandardiser,
  scalingSchema,
  standardiser,
  type RowWriter,
  type Scaling,
} from "./scaling";

export const cnnOptions = z.strictObject({
  /** 16 by default. */
  channels: z.int().min(1).max(512).default(16),
  /** By default 10, falling to 3 for large logs. */
  epochs: z.int().min(1).max(1000).optional(),
  /** 0.012 by default. */
  learningRate: z.number().gt(0).max(1).default(0.012),
  /** 0.3 by default. */
  weightDecay: z.number().min(0).max(1).default(0.3),
});

const LIBRARY = "@jax-js/jax@0.1";

type Network = typeof import("./network");

/** Its library is installed only by those who want a network. */
export async function loadNetwork(): Promise<Network> {
  const network = await import("./network").catch((error) => {
    if (!/MODULE_NOT_FOUND$/.test(error.code)) throw error;
    const message = `The model "cnn" needs a neural network library. Run "npm install ${LIBRARY}", or train without it by the option models: ["lambdaMart"].`;
    throw new TwosidedError("unsupported", message, { cause: error });
  });
  await network.start();
  return network;
}

const BATCH_LISTS = 32;
const FORMAT = { format: "twosided/session-cnn", formatVersion: 1 };
const layer = z.array(z.number()).transform((values) => Float32Array.from(values));
const stateSchema = z
  .strictObject({
    scaling: scalingSchema,
    weights: z.strictObject({
      direct: layer,
      embed: layer,
      embedBias: layer,
      convolve: layer,
      convolveBias: layer,
      read: layer,
    }),
  })
  .refine(
    ({ scaling, weights }) =>
      Object.entries(layerSizes(scaling.length, weights.read.length)).every(
        ([name, size]) => weights[name as keyof Weights].length === size,
      ),
    "the layers' sizes do not agree",
  );

function layerSizes(width: number, channels: number): Record<keyof Weights, number> {
  return {
    direct: width,
    embed: width * channels,
    embedBias: channels,
    convolve: 3 * channels * channels,
    convolveBias: channels,
    read: channels,
  };
}

interface PaddedBatch extends Batch {
  /** The rows that each list takes up. */
  length: number;
}

/** Lists are padded to a multiple of this, as each shape is compiled anew. It fits 25 and a gap. */
const PADDING = 26;

/** Returns a function that lays some of the lists out for the network. */
function packer(
  { start }: Lists,
  width: number,
  write: RowWriter,
): (lists: Int32Array) => PaddedBatch {
  return (lists) => {
    const sizes = lists.map((list) => start[list + 1] - start[list]);
    const length = PADDING * Math.ceil((Math.max(...sizes) + 1) / PADDING);
    const mask = new Float32Array(length * (lists.length === 1 ? 1 : BATCH_LISTS));
    const inputs = new Float32Array(mask.length * width);
    lists.forEach((list, slot) => {
      write(start[list], start[list + 1], inputs, slot * length);
      mask.fill(1, slot * length, slot * length + sizes[slot]);
    });
    return { inputs, mask, length };
  };
}

function member(network: Network, scaling: Scaling, weights: Weights): Member {
  return {
    score(lists) {
      const { start } = lists;
      const pack = packer(lists, scaling.length, standardiser(lists, scaling));
      const scores = new Float64Array(start[start.length - 1]);
      const all = Int32Array.from({ length: start.length - 1 }, (_, list) => list);
      for (let first = 0; first < all.length; first += BATCH_LISTS) {
        const some = all.subarray(first, first + BATCH_LISTS);
        const batch = pack(some);
        const padded = network.scores(weights, batch);
        some.forEach((list, slot) => {
          const from = slot * batch.length;
          scores.set(padded.subarray(from, from + start[list + 1] - start[list]), start[list]);
        });
      }
      return scores;
    },
    save() {
      const layers = Object.entries(weights).map(([name, values]) => [name, Array.from(values)]);
      return { ...FORMAT, scaling, weights: Object.fromEntries(layers) };
    },
  };
}

function startingWeights(width: number, channels: number, random: Random): Weights {
  const spreads = { embed: width ** -0.5, convolve: (3 * channels) ** -0.5, read: 0.1 };
  const layers = Object.entries(layerSizes(width, channels)).map(([name, length]) => {
    const spread = spreads[name as keyof typeof spreads] ?? 0;
    return [name, Float32Array.from({ length }, () => spread && spread * random.normal())];
  });
  return Object.fromEntries(layers);
}

function targetsOf({ clicked }: Examples, lists: Int32Array, batch: PaddedBatch): Float32Array {
  const targets = new Float32Array(batch.mask.length);
  lists.forEach((list, slot) => (targets[slot * batch.length + clicked[list]] = 1));
  return targets;
}

/** A convolutional network across the list, which sees every feature of an item and its neighbours. */
export const cnn: Learner<z.output<typeof cnnOptions>> = {
  async fit(examples, settings) {
    const network = await loadNetwork();
    const { channels, learningRate, weightDecay, onProgress } = settings;
    const random = Random.fromSeed(settings.seed, "cnn");
    const scaling = fitScaling(examples, false);
    const pack = packer(examples, scaling.length, keepingStandardiser(examples, scaling));
    const weights = startingWeights(scaling.length, channels, random);
    const order = examples.clicked.map((_, list) => list);
    const perEpoch = Math.ceil(order.length / BATCH_LISTS);
    const epochs = settings.epochs ?? clamp(Math.round(8000 / perEpoch), 3, 10);
    const total = epochs * perEpoch;
    // As a prior should, the decay counts for less the more data there are.
    const step = adam(weights, weightDecay * Math.min(1, 200 / perEpoch));
    for (let done = 0; done < total; done++) {
      const first = (done % perEpoch) * BATCH_LISTS;
      if (first === 0) random.shuffle(order);
      if (done % 64 === 0) {
        onProgress?.({ stage: "network steps", done, total });
        await pause(settings.signal);
      }
      const lists = order.subarray(first, first + BATCH_LISTS);
      const batch = pack(lists);
      const targets = targetsOf(examples, lists, batch);
      const slopes = network.gradient(weights, batch, targets, targets.length / batch.length);
      step(slopes, learningRate * (1 - done / total));
    }
    if (Object.values(weights).every((values) => values.every(Number.isFinite))) {
      return member(network, scaling, weights);
    }
    throw new TwosidedError("not-converged", "The network diverged. Lower cnn.learningRate.");
  },
  async load(saved) {
    const { scaling, weights } = readSaved(saved, FORMAT, stateSchema);
    return member(await loadNetwork(), scaling, weights);
  },
};
