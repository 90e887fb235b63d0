// Import this before the package. `noise.share` then multiplies all of its Gaussian noise.
import { afterEach, vi } from "vitest";

const noise = vi.hoisted(() => ({ share: 1 }));
vi.mock("../src/privacy/exact-normal", async (original) => {
  const real = await original();
  return {
    ...real,
    flooredNormal: (bits, words) => Math.floor(noise.share * real.flooredNormal(bits, words)),
  };
});
afterEach(() => {
  noise.share = 1;
});

export { noise };
