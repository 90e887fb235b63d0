import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { inlineExecutor, replicateTask, runReplicates } from "../src";
import { codeVersion, digest, fromBytes, openCheckpoints, toBytes } from "../src/node";
import { scaler } from "./parallel-fixtures";

let folder;
function write(files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "twosided-"));
  write({ "main.mjs": 'import "./model.mjs";', "model.mjs": "export const slope = 1;" });
});
afterEach(() => rmSync(folder, { recursive: true }));

const open = (run = "study") =>
  openCheckpoints(join(folder, "out"), { code: [join(folder, "main.mjs")], run });
const valueFiles = ({ path }) =>
  readdirSync(path)
    .filter((name) => !name.startsWith("user"))
    .map((name) => join(path, name));

/** Says whether a fresh attempt had to compute the step. */
async function computes(input, run = "study") {
  const checkpoints = open(run);
  const compute = vi.fn(() => 1);
  await checkpoints.step("fit", input, compute);
  checkpoints.close();
  return compute.mock.calls.length === 1;
}

describe("a step", () => {
  it("comes back with the same bits, in arrays of its own", async () => {
    const payloadNaN = new Float64Array(new BigUint64Array([0x7ff8_0000_0000_0123n]).buffer);
    const window = new Int16Array([1, 2, 3, 4]).subarray(1, 3);
    const value = { odd: [NaN, -0, Infinity, undefined, 5e-324], payloadNaN, window };
    await open().step("fit", 1, () => value);
    const again = await open().step("fit", 1, () => null);
    expect(again).toStrictEqual(value);
    expect(new BigUint64Array(again.payloadNaN.buffer)[0]).toBe(0x7ff8_0000_0000_0123n);
  });

  it("is computed again for other data, options, models or code", async () => {
    const input = (last, seed, factor) => {
      const column = new Float64Array(10_000).fill(last, -1);
      return { column, options: { seed }, model: scaler(factor) };
    };
    expect(await computes(input(0, 1, 2))).toBe(true);
    expect(await computes(input(0, 1, 2))).toBe(false);
    for (const other of [input(-0, 1, 2), input(0, 2, 2), input(0, 1, 3)])
      expect(await computes(other)).toBe(true);
    write({ "model.mjs": "export const slope = 2;" });
    expect(await computes(input(0, 1, 2))).toBe(true);
  });

  it("is computed again if its file is cut, damaged or another's", async () => {
    await computes("a");
    const [file] = valueFiles(open());
    const whole = readFileSync(file);
    await computes("b");
    const other = readFileSync(valueFiles(open()).find((name) => name !== file));
    const flipped = [...whole.keys()].map((i) => whole.with(i, whole[i] ^ 1));
    for (const bytes of [whole.subarray(0, -1), "", other, ...flipped.slice(-8)]) {
      writeFileSync(file, bytes);
      expect(await computes("a")).toBe(true);
    }
    expect(await computes("a")).toBe(false);
  });

  it("refuses what it could not tell apart or bring back, unless given a format", async () => {
    class Fit {
      constructor(readonly slope) {}
    }
    const { step } = open();
    await expect(step("fit", { link: Math.exp }, () => 1)).rejects.toThrow(/input.*a function/);
    await expect(step("fit", 1, () => new Fit(2))).rejects.toThrow(/result.*instance of Fit/);
    const format = { save: ({ slope }) => slope, load: (slope) => new Fit(slope) };
    await step("fit", 1, () => new Fit(2), format);
    expect(await open().step("fit", 1, () => null, format)).toStrictEqual(new Fit(2));
  });
});

describe("a wrapped executor", () => {
  it("runs only the replicates that an interrupted attempt did not finish", async () => {
    const ran = [];
    const task = replicateTask("draw", (scale, { index, random }) => {
      ran.push(index);
      return scale * random.normal();
    });
    const controller = new AbortController();
    const attempt = (options) =>
      runReplicates(task, 2, { replicates: 5, executor: open().wrap(inlineExecutor), ...options });
    const onProgress = ({ done }) => done === 3 && controller.abort();
    await expect(attempt({ signal: controller.signal, onProgress })).rejects.toThrow(/abort/);
    const progress = [];
    const resumed = await attempt({ onProgress: ({ done }) => progress.push(done) });
    expect(ran).toEqual([0, 1, 2, 3, 4]);
    expect(progress).toEqual([3, 4, 5]);
    expect(resumed).toEqual(await runReplicates(task, 2, { replicates: 5 }));
  });

  it("tells apart tasks of one name, and never keeps a job that holds a function", async () => {
    const executor = open().wrap(inlineExecutor);
    expect(await executor.map({ name: "f", run: (x) => x + 1 }, [1])).toEqual([2]);
    expect(await executor.map({ name: "f", run: (x) => x + 2 }, [1])).toEqual([3]);
    const call = { name: "call", run: (f) => f() };
    for (const value of [1, 2]) expect(await executor.map(call, [() => value])).toEqual([value]);
  });

  it("keeps the jobs of an executor that only returns them", async () => {
    const plain = { map: async (task, inputs) => inputs.map(task.run), close: async () => {} };
    const task = { name: "square", run: vi.fn((x) => x * x) };
    await open().wrap(plain).map(task, [2, 3]);
    expect(await open().wrap(plain).map(task, [3, 4, 2])).toEqual([9, 16, 4]);
    expect(task.run).toHaveBeenCalledTimes(3);
  });
});

describe("a finished run", () => {
  it("removes its own files, and nothing else", async () => {
    write({ "out/results.json": "{}" });
    await computes(1, "other");
    await computes(1);
    const mine = open();
    const noted = open("noted");
    writeFileSync(join(noted.path, "notes.txt"), "");
    mine.clear();
    noted.clear();
    expect(readdirSync(join(folder, "out"))).toHaveLength(3);
    expect(readdirSync(noted.path)).toEqual(["notes.txt"]);
    expect([await computes(1, "other"), await computes(1)]).toEqual([false, true]);
  });

  it("leaves the files to a twin that is still running", async () => {
    const first = open();
    const second = open();
    await second.step("fit", 1, () => 1);
    first.clear();
    expect(await computes(1)).toBe(false);
    second.clear();
    expect(readdirSync(join(folder, "out"))).toEqual([]);
  });
});

it("refuses at once a folder that cannot be made", () => {
  write({ out: "a file" });
  expect(open).toThrow(/Cannot keep checkpoints/);
});

it("versions our installed packages by their code, and others' by their number", () => {
  const manifest = (name, version) => JSON.stringify({ name, version, exports: "./index.js" });
  const version = (files) => (write(files), codeVersion([join(folder, "main.mjs")]));
  const first = version({
    "model.mjs": 'import "@twosided/a"; await import("b"); new URL("worker.js", import.meta.url);',
    "worker.js": "1",
    "node_modules/@twosided/a/package.json": manifest("@twosided/a", "0.0.0"),
    "node_modules/@twosided/a/index.js": "1",
    "node_modules/b/package.json": manifest("b", "1.0.0"),
    "node_modules/b/index.js": "1",
  });
  expect(version({ "results.json": "{}", "node_modules/b/index.js": "2" })).toBe(first);
  const changes = [
    { "node_modules/@twosided/a/index.js": "2" },
    { "node_modules/b/package.json": manifest("b", "1.0.1") },
    { "worker.js": "2" },
  ];
  expect(new Set([first, ...changes.map(version)]).size).toBe(4);
});

it("hashes equal values alike and unequal ones apart, and stores them exactly", () => {
  const anything = fc.anything({
    withTypedArray: true,
    withMap: true,
    withSet: true,
    withBigInt: true,
  });
  fc.assert(
    fc.property(anything, (value) => {
      const copy = fromBytes(toBytes(value));
      expect(copy).toEqual(value);
      expect(digest(copy)).toBe(digest(value));
    }),
    { seed: 1 },
  );
  const long = Array.from({ length: 3000 }, (_, i) => i);
  const unequal = [
    0,
    -0,
    "0",
    0n,
    null,
    undefined,
    NaN,
    [],
    {},
    [[]],
    [undefined],
    ["a,b"],
    ["a", "b"],
    [[1], 2],
    [[1, 2]],
    { a: 1 },
    new Map([["a", 1]]),
    [["a", 1]],
    new Set([1]),
    [1],
    new Int32Array(2),
    new Float32Array(2),
    new Date(1),
    long,
    Float64Array.from(long),
    long.with(0, -0),
    long.map(String),
    long.map(String).with(5, ""),
    long.with(-1, NaN),
  ];
  expect(new Set(unequal.map(digest)).size).toBe(unequal.length);
});
