// Even sequences of 32-bit points, by which a market's draws are stratified.

/** The rotation of the circle, in 32 bits, whose continued fraction repeats one term. It fills evenly. */
export function evenRotation(term: number): number {
  return (((Math.sqrt(term * term + 4) - term) / 2) * 2 ** 32) | 1;
}

export function reverseBits(value: number): number {
  let reversed = 0;
  for (let rest = value, bit = 31; rest !== 0; rest >>>= 1, bit--) reversed |= (rest & 1) << bit;
  return reversed;
}

/**
 * Shuffles a van der Corput point by a hash in which each bit moves only those above it. Every aligned
 * run of turns then stays stratified, while two streams are unrelated.
 */
export function scramble(point: number, shift: number, multiplier: number): number {
  let x = Math.imul(((point ^ Math.imul(point, 0x3d20adea)) + shift) | 0, multiplier);
  x ^= Math.imul(x, 0x05526c56);
  return x ^ Math.imul(x, 0x53a22864);
}
