import { CODES } from "../data/bundles";
import { BLOCK_WIDTH, type BinnedFeature } from "../data/dataset";
import { BLOCK_CELLS } from "./histogram";
import { SplitSearch } from "./splits";
import { LEAF, ORDER, SPLIT, type Workspace } from "./workspace";

/** How a feature's bins are summed from its column's codes. */
interface Unbundling {
  /** The bin with the most codes. It is found by subtraction, so only the other codes are read. */
  commonBin: number;
  /** The other codes, in order of bin. */
  codes: Uint8Array;
  /** By bin: how many of those codes are in it or below it. */
  ends: Uint8Array;
}

/** Null if the codes are the bins. */
function planUnbundling({ binOfCode, binCount }: BinnedFeature): Unbundling | null {
  let isPlain = binOfCode.length === binCount;
  const counts = new Int32Array(binCount);
  for (let code = 0; code < binOfCode.length; code++) {
    counts[binOfCode[code]]++;
    isPlain &&= binOfCode[code] === code;
  }
  if (isPlain) return null;
  const commonBin = counts.indexOf(Math.max(...counts));
  const codes = new Uint8Array(binOfCode.length - counts[commonBin]);
  counts[commonBin] = 0;
  const ends = new Uint8Array(binCount);
  for (let bin = 1; bin < binCount; bin++) ends[bin] = ends[bin - 1] + counts[bin - 1];
  for (let code = 0; code < binOfCode.length; code++)
    if (binOfCode[code] !== commonBin) codes[ends[binOfCode[code]]++] = code;
  return { commonBin, codes, ends };
}

// The two functions below write the smaller child's histogram of one feature, and take it from the
// parent's. Each cell holds its own bin and all below it, so that any threshold can be tried at once.
// At the root the two histograms are one slot, and the second write stands.

function fillPlain(
  cells: Float64Array,
  first: number,
  binCount: number,
  histograms: Float64Array,
  smaller: number,
  larger: number,
): void {
  let sum = 0;
  for (let bin = 0; bin < binCount; bin++) {
    sum += cells[first | bin];
    histograms[(larger + bin) | 0] -= sum;
    histograms[(smaller + bin) | 0] = sum;
  }
}

const runningSums = /* @__PURE__ */ new Float64Array(CODES);

function fillBundled(
  cells: Float64Array,
  first: number,
  { commonBin, codes, ends }: Unbundling,
  total: number,
  histograms: Float64Array,
  smaller: number,
  larger: number,
): void {
  const running = runningSums;
  let others = 0;
  for (let i = 0; i < codes.length; i++) running[(i + 1) & 255] = others += cells[first | codes[i]];
  const common = total - others;
  for (let bin = 0; bin < ends.length; bin++) {
    const sum = running[ends[bin]] + (bin < commonBin ? 0 : common);
    histograms[(larger + bin) | 0] -= sum;
    histograms[(smaller + bin) | 0] = sum;
  }
}

/** Adds the other parts' histograms of a block to the first part's. */
function mergeParts({ partHistograms, data }: Workspace, block: number): void {
  const stride = data.blocks * BLOCK_CELLS;
  const end = Math.min((block + 1) * BLOCK_CELLS, data.columns.length * CODES);
  for (let part = stride; part < partHistograms.length; part += stride) {
    for (let at = block * BLOCK_CELLS; at < end; at++)
      partHistograms[at] += partHistograms[(part + at) | 0];
  }
}

/** Makes the step that finds the two newest leaves' best splits among one block's features. */
export function splitStep(work: Workspace): (group: number) => void {
  const { orders, data, isDrawn, histograms, partHistograms, leaves } = work;
  const { features, totalBins } = data;
  const search = new SplitSearch(work);
  const plans = features.map(planUnbundling);
  const byBlock = Array.from({ length: data.blocks }, (_, block) =>
    [...features.keys()].filter(
      (index) => Math.floor(features[index].column / BLOCK_WIDTH) === block,
    ),
  );

  function fillHistograms(members: number[]): void {
    const total = leaves[orders[ORDER.smaller] * LEAF.size + LEAF.sum];
    for (let i = 0; i < members.length; i++) {
      if (!isDrawn[members[i]]) continue;
      const { column, binCount, offset } = features[members[i]];
      const plan = plans[members[i]];
      const smaller = orders[ORDER.smallerSlot] * totalBins + offset;
      const larger = orders[ORDER.largerSlot] * totalBins + offset;
      if (plan)
        fillBundled(partHistograms, column * CODES, plan, total, histograms, smaller, larger);
      else fillPlain(partHistograms, column * CODES, binCount, histograms, smaller, larger);
    }
  }

  return (block) => {
    const members = byBlock[block];
    mergeParts(work, block);
    fillHistograms(members);
    for (let side = 0; side < (orders[ORDER.child] === 0 ? 1 : 2); side++) {
      const leaf = orders[side === 0 ? ORDER.parent : ORDER.child];
      const slot = orders[leaf === orders[ORDER.smaller] ? ORDER.smallerSlot : ORDER.largerSlot];
      if (!search.begin(leaf, (side * data.blocks + block) * SPLIT.size)) continue;
      for (let i = 0; i < members.length; i++) {
        const index = members[i];
        if (isDrawn[index]) search.scan(index, slot * totalBins + features[index].offset);
      }
    }
  };
}
