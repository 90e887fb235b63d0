import { mkdtempSync, readdirSync, rmSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { openCheckpoints } from "../src/node";

vi.mock("node:fs", async (original) => ({ ...(await original()), statfsSync: vi.fn() }));

test("checkpoints stop while the disk still has room for the results", async () => {
  const folder = mkdtempSync(join(tmpdir(), "room-"));
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const kept = openCheckpoints(folder, { code: [import.meta.url], run: 1 });
  for (const mebibytes of [100, 60, 50]) {
    statfsSync.mockReturnValue({ blocks: 1000, bavail: mebibytes, bsize: 2 ** 20 });
    expect(await kept.step("step", mebibytes, () => mebibytes)).toBe(mebibytes);
  }
  kept.close();
  expect(readdirSync(kept.path)).toHaveLength(1);
  expect(warn.mock.calls).toEqual([[expect.stringContaining("nearly full")]]);
  rmSync(folder, { recursive: true });
});
