import { defineConfig } from "vitest/config";

const reference = "**/test/**/*.reference.test.ts";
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
      { test: { ...shared, name: "reference", include: [reference], exclude: ignored } },
    ],
  },
});
