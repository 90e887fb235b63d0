const FNV_PRIME = 0x01000193;
const GOLDEN_RATIO = 0x9e3779b9;

/** MurmurHash3's finaliser: each bit of the result depends on all 32 of the input. */
function mixed(word: number): number {
  let hash = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/** 32 bits that follow from a salt, a count and a name. They are not secret. */
export function hashOf(salt: number, count: number, name: string | number | null): number {
  const text = name === null ? "" : String(name);
  let hash = mixed(salt + Math.imul(count, GOLDEN_RATIO));
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), FNV_PRIME);
  return mixed(hash);
}

/**
 * The `index`th uniform number of one quote. A quote's coins follow from its own seed, so no
 * customer's visit moves another's, and every server draws the same for the same customer.
 */
export function coinOf(seed: number, index = 0): number {
  return (mixed(seed + Math.imul(index + 1, GOLDEN_RATIO)) + 0.5) / 2 ** 32;
}
