import { execFile, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { promisify } from "node:util";
import { openCheckpoints, sha256 } from "@twosided/core-math/node";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { prepareFolder, saveRun, writeOutputs } from "../src/files";

vi.mock("node:fs", async (original) => {
  const real = await original();
  return { ...real, writeFileSync: vi.fn(real.writeFileSync) };
});

let folder, said;
beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), "save-run-"));
  said = [];
  vi.spyOn(console, "log").mockImplementation((line) => said.push(line));
});
afterEach(() => {
  fs.writeFileSync.mockReset();
  fs.rmSync(folder, { recursive: true });
});

/** The text of the folder's visible files. */
function filesIn(path = folder) {
  const names = fs.readdirSync(path).filter((name) => !name.startsWith("."));
  const files = names.filter((name) => fs.statSync(join(path, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(join(path, name), "utf8")]));
}

const study = (text, derived = { "report.html": `on ${text}` }) =>
  saveRun(folder, { results: { "results.json": text }, derived: () => derived });

test("a different run moves all the earlier one's files aside, and says where", async () => {
  await study("A", { "report.html": "on A", "tables/a.bin": Uint8Array.of(0, 255) });
  const { earlier } = await study("B");
  expect(filesIn()).toEqual({ "results.json": "B", "report.html": "on B" });
  expect(filesIn(earlier)).toEqual({ "results.json": "A", "report.html": "on A" });
  expect([...fs.readFileSync(join(earlier, "tables/a.bin"))]).toEqual([0, 255]);
  expect(said).toContain(`Moved the earlier files to ${earlier}`);
});

test("the same run moves nothing, and may add files", async () => {
  await study("A");
  expect((await study("A", { "a.csv": "1" })).earlier).toBe(null);
  expect(filesIn()).toEqual({ "results.json": "A", "report.html": "on A", "a.csv": "1" });
});

test("a run differs if any of its results does", async () => {
  await saveRun(folder, { results: { "results.json": "A", "submission.csv": "1" } });
  const { earlier } = await saveRun(folder, {
    results: { "results.json": "A", "submission.csv": "2" },
  });
  expect(filesIn(earlier)).toEqual({ "results.json": "A", "submission.csv": "1" });
});

test("a second evaluation keeps the fit, and a second fit keeps nothing", async () => {
  const fit = (text) =>
    saveRun(folder, { results: { "fit.json": text }, derived: () => ({ "costs.csv": text }) });
  const evaluate = (text) =>
    saveRun(folder, { basedOn: { "fit.json": "F" }, results: { "results.json": text } });
  await fit("F");
  await evaluate("A");
  await study("A");
  expect(filesIn((await evaluate("B")).earlier)).toEqual({
    "results.json": "A",
    "report.html": "on A",
  });
  expect((await fit("F")).earlier).toBe(null);
  const { earlier } = await fit("G");
  expect(filesIn(earlier)).toEqual({ "fit.json": "F", "costs.csv": "F", "results.json": "B" });
  expect(filesIn()).toEqual({ "fit.json": "G", "costs.csv": "G" });
});

test("a user's file, link or edit stays as it is, and ours takes another name", async () => {
  await writeOutputs(folder, { "results.json": '{"mine":1}', "notes.txt": "mine" });
  fs.symlinkSync("notes.txt", join(folder, "a.csv"));
  await study("A", { "report.html": "on A", "a.csv": "A" });
  await writeOutputs(folder, { "report.html": "edited" });
  const { earlier, paths } = await study("B");
  expect(filesIn()).toEqual({
    "results.json": '{"mine":1}',
    "notes.txt": "mine",
    "a.csv": "mine",
    "report.html": "edited",
    "results.twosided.json": "B",
    "report.twosided.html": "on B",
  });
  expect(filesIn(earlier)).toEqual({ "results.twosided.json": "A", "a.twosided.csv": "A" });
  expect(said.join("\n")).toContain(`so it wrote ${paths["results.json"]}`);
});

test("a folder of the first release is known, but for the export that was edited", async () => {
  const old = {
    "results.json": JSON.stringify({ finding: [], data: {}, welfare: [], provenance: {} }),
    "report.html": "figcaption { font-size: 0.9rem; color: #555; margin-bottom: 0.4rem; }",
    "welfare.csv": "1",
  };
  const users = { "costs.csv": "edited", "submission.csv": "mine" };
  const exported = JSON.stringify({ "welfare.csv": sha256("1"), "costs.csv": sha256("2") });
  await writeOutputs(folder, { ...old, ...users, ".exports.json": exported });
  expect(filesIn((await study("B")).earlier)).toEqual(old);
  expect(filesIn()).toEqual({ ...users, "results.json": "B", "report.html": "on B" });
});

test("so is its session recommender's submission", async () => {
  const ladder = { source: "", training: {}, evaluation: {}, provenance: {}, testFile: {} };
  const old = { "results.json": JSON.stringify(ladder), "submission.csv": "1" };
  await writeOutputs(folder, old);
  expect(filesIn((await study("B")).earlier)).toEqual(old);
});

test("a fault in the drawing leaves the results, no stale report, and no lock", async () => {
  await study("A");
  const derived = () => Promise.reject(new Error("No ink"));
  await expect(saveRun(folder, { results: { "results.json": "B" }, derived })).rejects.toThrow(
    "No ink",
  );
  expect(filesIn()).toEqual({ "results.json": "B" });
  await prepareFolder(folder);
});

const BUILT = new URL("../dist/files.js", import.meta.url);
const script = (derived) => [
  "--input-type=module",
  "--eval",
  `import { saveRun } from "${BUILT}";
   const [, folder, text] = process.argv;
   await saveRun(folder, { results: { "results.json": text }, derived: ${derived} });`,
  folder,
];

test("runs that save at once each end up whole, in a folder of their own", async () => {
  const slow = `() => new Promise((done) => setTimeout(done, 100, { "report.html": text }))`;
  const texts = ["A", "B", "C", "D"];
  await Promise.all(
    texts.map((text) => promisify(execFile)(process.execPath, [...script(slow), text])),
  );
  const earlier = fs.readdirSync(folder).filter((name) => name.startsWith("earlier-"));
  const found = [".", ...earlier].map((name) => Object.values(filesIn(join(folder, name))));
  expect(found.sort()).toEqual(texts.map((text) => [text, text]));
});

test("a run that was killed while saving blocks no other", async () => {
  spawnSync(process.execPath, [...script(`() => process.kill(process.pid, "SIGKILL")`), "A"]);
  expect(filesIn((await study("B")).earlier)).toEqual({ "results.json": "A" });
  expect(fs.readdirSync(folder).filter((name) => name.startsWith("."))).toEqual([".twosided.json"]);
});

/** Makes every write to the folder fail, but for an empty one, for as long as `isFull` says so. */
function fillDisk(isFull) {
  const write = fs.writeFileSync.getMockImplementation();
  fs.writeFileSync.mockImplementation((path, contents, ...rest) => {
    if (path.startsWith(folder) && contents.length > 0 && isFull())
      throw Object.assign(new Error("Full"), { code: "ENOSPC" });
    write(path, contents, ...rest);
  });
}

test("checkpoints give way to the results on a full disk", async () => {
  const kept = openCheckpoints(folder, { code: [BUILT], run: 1 });
  await kept.step("one", null, () => 1);
  const isFull = () => fs.readdirSync(kept.path).length > 1;
  expect(isFull()).toBe(true);
  fillDisk(isFull);
  await study("A");
  kept.close();
  expect(filesIn()).toEqual({ "results.json": "A", "report.html": "on A" });
});

test("results that still do not fit are saved elsewhere, and the earlier run stays", async () => {
  await study("A");
  fillDisk(() => true);
  const { message } = await study("B").catch((error) => error);
  const [, elsewhere] = /The results were saved in (.*).results\.json$/.exec(message);
  expect([relative(folder, elsewhere), filesIn(elsewhere)]).toEqual([
    expect.stringMatching(/^\.\./),
    { "results.json": "B" },
  ]);
  fs.rmSync(elsewhere, { recursive: true });
  expect(filesIn()).toEqual({ "results.json": "A", "report.html": "on A" });
});
