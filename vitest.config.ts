import { defineConfig } from "vitest/config";

const benchReference = "bench/test/*.reference.test.ts";
const reference = "{packages/*,examples/*,docs}/test/**/*.reference.test.ts";
const shared = {
  testTimeout: 600_000,
  hookTimeout: 600_000,
  server: { deps: { external: [/\/dist\//] } },
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...shared,
          name: "unit",
          include: ["{packages,examples}/*/test/**/*.test.ts", "bench/test/*.test.ts"],
          exclude: [reference, benchReference],
        },
      },
      { test: { ...shared, name: "reference", include: [reference, benchReference] } },
    ],
  },
});
