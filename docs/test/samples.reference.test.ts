import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { blocksOf, listFiles, parsePage, programOf, readPages, ROOT } from "./pages";
import { runProblems } from "./run";
import { shellProblems } from "./shell";
import { blockProblems, cellProblems, linkProblems, nameProblems, pointerProblems } from "./text";
import { typeChecker } from "./types";

const pages = readPages();
const fence = (info, code) => `\`\`\`${info}\n${code}\n\`\`\`\n\n`;
const sample = (...parts) => parsePage("docs/sample.md", parts.join(""));
const mistyped = sample(
  fence("js", 'import { logitDemand } from "@twosided/welfare";\nlogitDemand({ utility: [] });'),
);
let checker;
const typeProblems = (page) => (checker ??= typeChecker([...pages, mistyped]))(page);
const expectNone = (problems) => expect(problems.join("\n")).toBe("");

for (const page of pages) {
  describe(page.path, () => {
    test("has live links, names and commands", () => {
      const checks = [linkProblems, nameProblems, blockProblems, shellProblems];
      expectNone(checks.flatMap((check) => check(page, pages)));
    });
    if (!page.blocks.some(({ kind }) => ["program", "file", "output"].includes(kind))) return;
    test("has samples that fit the packages' types", () => expectNone(typeProblems(page)));
    test("has samples that print what it says", async () => expectNone(await runProblems(page)));
  });
}

test("tables hold facts, and leave explanations to sentences", () => {
  // The timings are generated, and describe each case in its row.
  expectNone(pages.filter(({ path }) => path !== "docs/timings.md").flatMap(cellProblems));
  expect(cellProblems(sample(`| a |\n| - |\n| ${"word ".repeat(13)} |`))).toHaveLength(1);
});

test("source code points to pages and headings that exist", () => {
  const sources = listFiles("*/src/*.ts").map((path) => readFileSync(join(ROOT, path), "utf8"));
  expectNone(pointerProblems(sources.join("\n"), pages));
  expect(pointerProblems("// Symbols: docs/notation.md#absent.", pages)).toHaveLength(1);
});

test("a demand model and a ranker of one's own take under 40 lines", () => {
  const [own] = blocksOf(
    pages.find(({ path }) => path === "docs/welfare-models.md"),
    "program",
  );
  expect(own.code).toMatch(/customDemand\(.*customRanker\(.*solvePrices\(/s);
  expect(own.code.trim().split("\n").length).toBeLessThan(40);
});

describe("the checks", () => {
  test("keep a sample's line numbers", () => {
    expect(programOf(sample("Text.\n\n", fence("js", "a;"))).split("\n")[3]).toBe("a;");
  });

  test("catch a sample that throws", async () => {
    await expect(runProblems(sample(fence("js", "absent();")))).rejects.toThrow(/absent/);
  });

  test("catch a wrong value, one out of order or in another block, and a wrong output", async () => {
    const page = sample(
      fence("js", "console.log(1); // → 2"),
      fence("js", "console.log(1); // → 2\nconsole.log(2); // → 1"),
      fence("js", "console.log(3); // → 3"),
      fence("text output", "4"),
    );
    expect(await runProblems(page)).toHaveLength(3);
  });

  test("catch a wrong option", () => {
    expect(typeProblems(mistyped)).toEqual([expect.stringMatching(/^line 3: .*'utility'/)]);
  });

  test.each([
    "npm run absent",
    "npm run bench -w @twosided/absent",
    "npm install @twosided/absent",
    "npm start -- --out x --absent",
    "cd packages/welfare && node bench/absent.js",
    "npx absent",
    "if then",
  ])("catch `%s`", (command) => {
    expect(shellProblems(sample(fence("sh", command)))).toHaveLength(1);
  });

  test("catch dead links and names", () => {
    const page = sample("[a](absent.md) [b](welfare.md#absent) [c](welfare.md) `solveAbsent()`");
    expect(linkProblems(page, pages)).toHaveLength(2);
    expect(nameProblems(page)).toHaveLength(1);
  });

  test("want a reason for a block that cannot run", () => {
    const python = fence("python", "pass");
    expect(blockProblems(sample(python))).toHaveLength(1);
    expect(blockProblems(sample(python, "_Not run by the tests: it is Python._"))).toEqual([]);
  });
});
