import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const packedObject = {
  selector: "ObjectExpression > SpreadElement > ObjectExpression",
  message: "Write these properties in the object itself.",
};

export default defineConfig(
  { ignores: ["**/dist", "out", ".peers", ".tools", "docs/public", "docs/.vitepress/cache"] },
  js.configs.recommended,
  typescript.configs.strict,
  { languageOptions: { globals: globals.node } },
  { rules: { "no-restricted-syntax": ["error", packedObject] } },
  {
    files: ["{packages,examples}/*/src/**"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "max-lines": ["error", 400],
    },
  },
  {
    files: [
      "packages/{core-math,learning-to-rank,search-demand,study,welfare}/src/**",
      "examples/hotel-study/src/**",
    ],
    ignores: ["**/sessions/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        // This list replaces the one above.
        packedObject,
        {
          // Squares, powers of two and BigInts are exact.
          selector:
            "BinaryExpression[operator='**']:not([right.value=2], [left.value=2], [left.bigint]), MemberExpression[object.name='Math'][property.name='pow']",
          message:
            "The last bit of a power differs between versions of Node. Multiply, or call core-math's power.",
        },
      ],
    },
  },
  {
    files: ["packages/*/src/**"],
    ignores: ["packages/study/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              regex: "^@twosided/(?!core-math(/node|/internal)?$)|^(\\.\\./)+[^./]+/(src|dist)/",
              message: "A package other than study imports core-math and no other sibling.",
            },
          ],
        },
      ],
    },
  },
);
