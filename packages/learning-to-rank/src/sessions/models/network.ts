// The only file that imports the neural network library. It is itself imported on demand.
// With x_j the features of the item in position j, and e = 0 beyond the list's ends,
//   e_j = relu(x_j · embed + embedBias),
//   h_j = relu([e_{j−1}, e_j, e_{j+1}] · convolve + convolveBias) + e_j,
//   ψ_j = h_j · read + x_j · direct.
// The loss is −Σ over lists of [ψ_clicked − log Σ_k exp ψ_k].
// Symbols: docs/notation.md#sessions.
import { grad, init, jit, nn, numpy as np } from "@jax-js/jax";

/** The weights of the layers, each flat, with the inputs' dimension first. */
export type Weights = Record<
  "direct" | "embed" | "embedBias" | "convolve" | "convolveBias" | "read",
  Float32Array
>;
type Layers = Record<keyof Weights, np.Array>;

/** Lists end to end. Each is followed by at least one row whose mask is 0, so that none sees the next. */
export interface Batch {
  inputs: Float32Array;
  mask: Float32Array;
}

/** Each row's score: a linear term, and a residual convolution over it and its two neighbours. */
function forward(layers: Layers, inputs: np.Array, mask: np.Array): np.Array {
  const [rows, width] = inputs.shape;
  const channels = layers.read.shape[0];
  const embedded = np.matmul(inputs.ref, layers.embed.reshape([width, channels]));
  const items = nn.relu(embedded.add(layers.embedBias)).mul(mask.reshape([rows, 1]));
  // As a product of matrices, the convolution trains 2.5 times faster than by the library's own.
  const padded = np.pad(items.ref, [
    [1, 1],
    [0, 0],
  ]);
  const windows = np.concatenate(
    [padded.ref.slice([0, rows]), padded.ref.slice([1, rows + 1]), padded.slice([2, rows + 2])],
    1,
  );
  const convolved = np.matmul(windows, layers.convolve.reshape([3 * channels, channels]));
  const hidden = nn.relu(convolved.add(layers.convolveBias)).add(items);
  return np.dot(hidden, layers.read).add(np.dot(inputs, layers.direct));
}

/** @param targets a row for each list, with 1 at the clicked position */
function loss(layers: Layers, inputs: np.Array, mask: np.Array, targets: np.Array): np.Array {
  const scores = forward(layers, inputs, mask.ref).add(mask.sub(1).mul(1e4));
  return nn.logSoftmax(scores.reshape(targets.shape)).mul(targets).sum().neg();
}

const compiledForward = jit(forward);
const compiledGradient = jit(grad(loss));

function upload(values: Float32Array, shape = [values.length]): np.Array {
  return np.array(values as Float32Array<ArrayBuffer>, { shape, device: "wasm" });
}

function mapLayers<From, To>(
  layers: Record<keyof Weights, From>,
  change: (layer: From) => To,
): Record<keyof Weights, To> {
  const entries = Object.entries(layers).map(([name, layer]) => [name, change(layer)]);
  return Object.fromEntries(entries);
}

function uploadAll(weights: Weights, { inputs, mask }: Batch): [Layers, np.Array, np.Array] {
  const shape = [mask.length, weights.direct.length];
  return [mapLayers(weights, (layer) => upload(layer)), upload(inputs, shape), upload(mask)];
}

export async function start(): Promise<void> {
  await init("wasm");
}

export function scores(weights: Weights, batch: Batch): Float32Array {
  return compiledForward(...uploadAll(weights, batch)).dataSync() as Float32Array;
}

/** The gradient of the cross-entropy of `lists` lists of equal padded length. */
export function gradient(
  weights: Weights,
  batch: Batch,
  targets: Float32Array,
  lists: number,
): Weights {
  const slopes = compiledGradient(
    ...uploadAll(weights, batch),
    upload(targets, [lists, targets.length / lists]),
  );
  return mapLayers(slopes, (layer) => layer.dataSync() as Float32Array);
}
