import { defineConfig } from "vitest/config";

const reference = "**/test/**/*.reference.test.ts";
/** The reference tests that take about a minute or more each: whole studies, and many replicates. */
const long = [
  "examples/hotel-study/test/{full-size,further-results,paper}",
  "packages/contextual-pricing-dp/test/pricing",
  "packages/learning-to-rank/test/sessions/models",
  "packages/multi-purchase-ranking/test/authors",
  "packages/search-demand/test/{literature,wider-models}",
  "packages/study/test/{intervals,search-models,shocks}",
  "packages/study/trials/test/{rates,truth}",
].map((files) => `${files}.reference.test.ts`);
const ignored = ["**/node_modules/**", ".*/**"];
const shared = {
  testTimeout: 600_000,
  hookTimeout: 600_000,
  server: { deps: { external: [/\/dist\//] } },
};

export default defineConfig({
  test: {
    // The default leaves a core free, which is half of a small machine.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          ...shared,
          name: "unit",
          include: ["**/test/**/*.test.ts"],
          exclude: [...ignored, reference],
        },
      },
      {
        test: {
          ...shared,
          name: "reference",
          include: [reference],
          exclude: [...ignored, ...long],
        },
      },
      { test: { ...shared, name: "long", include: long, exclude: ignored } },
    ],
  },
});
