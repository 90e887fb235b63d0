import { Random } from "@twosided/core-math";

/** A source of independent, uniform 32-bit words. */
export interface Words {
  next(): number;
}

const WORDS_PER_REFILL = 512;

function systemWords(): Words {
  const words = new Uint32Array(WORDS_PER_REFILL);
  let used = WORDS_PER_REFILL;
  return {
    next() {
      if (used === WORDS_PER_REFILL) {
        crypto.getRandomValues(words);
        used = 0;
      }
      return words[used++];
    },
  };
}

/**
 * The digits for one release's noise. They come from the system's cryptographic generator at that
 * moment, and from nothing that is saved: so two runs from one save never share noise, and equal
 * data never show as equal releases. The label serves only to repeat a seeded simulation.
 */
export type Noise = (label: string) => Words;

export function noiseSource(insecureSeed?: number): Noise {
  if (insecureSeed === undefined) return systemWords;
  return (label) => {
    const random = Random.fromSeed(insecureSeed, "noise", label);
    return { next: () => Math.floor(random.uniform() * 2 ** 32) };
  };
}

/** 96 random bits, as text. */
export function randomName(words: Words): string {
  return [0, 1, 2].map(() => words.next().toString(36).padStart(7, "0")).join("");
}
