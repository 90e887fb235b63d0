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
