import { openWorkspace, type Workspace } from "@twosided/core-math/internal";
import { BINARY } from "#kernels";

/** The consumer types who see one list. */
export interface Types {
  count: number;
  /** `utilities[product * stride + type]`, apart from price and slot. */
  utilities: Float64Array;
  /** Their length is the stride. It is even, for the kernels: an odd last type comes again, with no weight. */
  priceCoefficients: Float64Array;
  weights: Float64Array;
}

const LARGEST_RATE = 1e100;
/** Memory for so many types and rates serves all fewer. */
const USUAL = { stride: 256, cellCount: 8192 };

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- its type is the layout
function layoutFor({ stride, cellCount }: typeof USUAL) {
  const byType = [Float64Array, stride] as const;
  return {
    /** As in `Types`. */
    levels: [Float64Array, cellCount],
    priceSlopes: byType,
    typeWeights: byType,
    /** A type's shift is taken off its utilities to keep the rates finite. It is nearly always 0. */
    shifts: byType,
    /** exp(utility), laid out as `levels` is; and for one product at another price. */
    inside: [Float64Array, cellCount],
    movedRates: byType,
    /**
     * The outside option's rate, the largest product's, and the sum of the other products'.
     * Kept apart, they give the sum without any one product accurately, even at a share near 1.
     */
    outside: byType,
    top: byType,
    rest: byType,
    /** What multiplies a standing product's rate in its quantity, and in its slope. */
    perRate: byType,
    perRateSlope: byType,
    sums: [Float64Array, 4],
  } as const;
}

type Memory = Workspace<
  "fillRates" | "sumRates" | "moveAlone" | "standStill" | "sellTwo",
  ReturnType<typeof layoutFor>
>;

/** All markets share the kernels' memory. It holds the rates that were last updated. */
let shared: (typeof USUAL & { memory: Memory; holder?: Rates }) | undefined;

/** exp(utility) of every product for every type, at the prices last given. */
export class Rates {
  readonly stride: number;
  private readonly prices: Float64Array;
  private memory!: Memory;
  private isShifted = false;

  constructor(readonly types: Types) {
    this.stride = types.weights.length;
    this.prices = new Float64Array(types.utilities.length / this.stride);
  }

  /** The result, and the other methods, serve until other rates are updated. */
  update(prices: Float64Array): Memory {
    if (shared?.holder !== this || this.isShifted) this.load();
    if (this.fill(prices) < LARGEST_RATE) return this.memory;
    const { memory, stride } = this;
    const { levels, priceSlopes, shifts, outside, top } = memory;
    for (let type = 0; type < stride; type++) {
      if (top[type] < LARGEST_RATE) continue;
      for (let j = 0; j < prices.length; j++) {
        const utility = levels[j * stride + type] + priceSlopes[type] * prices[j];
        shifts[type] = Math.max(shifts[type], utility);
      }
      outside[type] = Math.exp(Math.max(-shifts[type], -600));
    }
    this.isShifted = true;
    this.prices.fill(NaN);
    this.fill(prices);
    return memory;
  }

  /** Fills `movedRates` with one product's rates at another price. */
  move(product: number, price: number): void {
    const { kernels, movedRates } = this.memory;
    kernels.fillRates(movedRates.byteOffset, this.stride, product, price);
  }

  /**
   * A type's surplus in money, log(1 + Σ exp V) / −α for its price coefficient α, given the sum of
   * its products' rates. Its demand must fall with price.
   */
  surplus(type: number, total: number): number {
    const { priceSlopes, shifts, outside } = this.memory;
    const logSum = shifts[type] + Math.log1p(total + (outside[type] - 1));
    return priceSlopes[type] < 0 ? logSum / -priceSlopes[type] : NaN;
  }

  private load(): void {
    const { stride, types } = this;
    if (!shared || shared.stride < stride || shared.cellCount < types.utilities.length) {
      const held = shared ?? USUAL;
      const sizes = {
        stride: Math.max(stride, held.stride),
        cellCount: Math.max(types.utilities.length, held.cellCount),
      };
      shared = { ...sizes, memory: openWorkspace(BINARY, layoutFor(sizes)) };
    }
    const memory = (this.memory = shared.memory);
    shared.holder = this;
    memory.levels.set(types.utilities);
    for (let type = 0; type < stride; type++) {
      memory.priceSlopes[type] = types.priceCoefficients[type];
      memory.typeWeights[type] = types.weights[type];
      memory.shifts[type] = 0;
      memory.outside[type] = 1;
    }
    this.prices.fill(NaN);
    this.isShifted = false;
  }

  /** Renews the rates of the prices that have changed, and returns the largest rate; 0 if none has. */
  private fill(prices: Float64Array): number {
    const { stride } = this;
    const { kernels, inside } = this.memory;
    const first = inside.byteOffset;
    let isChanged = false;
    for (let j = 0; j < prices.length; j++) {
      if (prices[j] === this.prices[j]) continue;
      kernels.fillRates(first + 8 * j * stride, stride, j, (this.prices[j] = prices[j]));
      isChanged = true;
    }
    return isChanged ? kernels.sumRates(stride, prices.length) : 0;
  }
}
