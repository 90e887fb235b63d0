import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { withRun } from "../src";
import { parseAddress } from "../src/address";

it("keeps a failed run's work for the next attempt, and removes it after that", async () => {
  const checkpoints = mkdtempSync(join(tmpdir(), "twosided-"));
  onTestFinished(() => rmSync(checkpoints, { recursive: true }));
  const workerModule = new URL("tasks.js", import.meta.url);
  const options = { workerModule, checkpoints, threads: 1, code: workerModule, run: "test" };
  const fit = vi.fn(() => 3);
  const run = vi.fn((x) => 2 * x);
  const onResumed = vi.fn();
  const attempt = (end) =>
    withRun({ ...options, onResumed }, async ({ step, executor }) =>
      end(await executor.map({ name: "double", run }, [await step("fit", null, fit)])),
    );
  await expect(attempt(() => Promise.reject(new Error("disk full")))).rejects.toThrow("disk full");
  expect(await attempt((outputs) => outputs)).toEqual([6]);
  expect([fit, run].map(({ mock }) => mock.calls.length)).toEqual([1, 1]);
  expect(onResumed).toHaveBeenCalledWith(2);
  expect(readdirSync(checkpoints)).toEqual([]);
});

it("reads a queue's URL, and shows it without its login", () => {
  expect(parseAddress("rediss://ann:p%40ss@[::1]:7000/3")).toMatchObject({
    shown: "rediss://[::1]:7000/3",
    options: { host: "::1", port: 7000, db: 3, username: "ann", password: "p@ss", tls: {} },
  });
});

it.each([
  "localhost:6379",
  "http://:s3cret@localhost",
  "redis://:s3cret/word@localhost",
  "redis://:12#s3cret@localhost",
  "redis://:s3cret%@localhost",
  "redis://localhost?password=s3cret",
])("refuses %s without quoting it", (url) => {
  expect(() => parseAddress(url)).toThrow(/^The queue's URL must look like(?!.*s3cret)/);
});
