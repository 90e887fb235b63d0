/* eslint-disable prefer-const -- the caller sets each address */
// The addresses of the arrays that src/ranking/lottery.ts lays out and describes.
export let coefficients: usize = 0;
export let centres: usize = 0;
export let score: usize = 0;
export let scoreSlope: usize = 0;
export let table: usize = 0;
export let movedTable: usize = 0;
export let uniforms: usize = 0;
export let rankings: usize = 0;
export let tails: usize = 0;
export let totals: usize = 0;
export let logChances: usize = 0;
export let ratios: usize = 0;
export let weight: usize = 0;
export let slope: usize = 0;
export let weightSum: usize = 0;
export let slopeSum: usize = 0;
export let bySlot: usize = 0;

// And of those that src/demand/logit-types.ts does.
export let levels: usize = 0;
export let priceSlopes: usize = 0;
export let typeWeights: usize = 0;
export let shifts: usize = 0;
export let inside: usize = 0;
export let movedRates: usize = 0;
export let outside: usize = 0;
export let top: usize = 0;
export let rest: usize = 0;
export let perRate: usize = 0;
export let perRateSlope: usize = 0;
export let sums: usize = 0;
