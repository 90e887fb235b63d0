import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { writeExports } from "../src/report/write-exports";

let folder;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), "hotel-exports-"))));
afterEach(() => rmSync(folder, { recursive: true }));
const read = (name) => readFileSync(join(folder, name), "utf8");

it("leaves a user's file of the same name, and writes nothing", async () => {
  writeFileSync(join(folder, "products.csv"), "the log");
  await expect(writeExports(folder, { "welfare.csv": "1", "products.csv": "1" })).rejects.toThrow(
    "products.csv is not the study's own file",
  );
  expect([read("products.csv"), existsSync(join(folder, "welfare.csv"))]).toEqual([
    "the log",
    false,
  ]);
});

it("replaces its own files until they are edited, and names those that it does not renew", async () => {
  await writeExports(folder, { "welfare.tex": "1", "costs.csv": "1" });
  expect(await writeExports(folder, { "welfare.tex": "2" })).toEqual(["costs.csv"]);
  await writeExports(folder, { "costs.csv": "3" });
  expect([read("welfare.tex"), read("costs.csv")]).toEqual(["2", "3"]);
  writeFileSync(join(folder, "welfare.tex"), "edited");
  await expect(writeExports(folder, { "welfare.tex": "4" })).rejects.toThrow("has been edited");
  expect(read("welfare.tex")).toBe("edited");
});
