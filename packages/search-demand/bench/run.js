// Usage: npm run bench -w @twosided/search-demand -- NAME [ARGUMENTS]
import brands from "./brands.js";
import coverage from "./coverage.js";
import quality from "./quality.js";
import real from "./real.js";

const benchmarks = { brands, coverage, quality, real };
const [name, ...values] = process.argv.slice(2);
if (!Object.hasOwn(benchmarks, name))
  throw new Error(`Choose one of: ${Object.keys(benchmarks).join(", ")}.`);
await benchmarks[name](...values.map((value) => Number(value) || value));
