// Prints the two figures that overhead.js projects from: the size of the default hotel study's
// bootstrap input, and a replicate's processor time on one worker. It needs valkey-server and Linux.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runStudy } from "@twosided/hotel-study";
import { startServer, startWorkerProcess, stopAll } from "../test/processes.js";

const TIMED = 2;
const TICKS_PER_SECOND = 100;

const folder = mkdtempSync(join(tmpdir(), "twosided-"));
const controller = new AbortController();
try {
  const server = await startServer(folder);
  const workerModule = new URL("../../../examples/hotel-study/dist/worker.js", import.meta.url);
  const { pid } = await startWorkerProcess(server.url, workerModule, { flags: [] });
  const workerSeconds = () => {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13);
    return (Number(user) + Number(system)) / TICKS_PER_SECOND;
  };
  const ends = [];
  let bytes;
  const onProgress = ({ stage }) => {
    if (!stage.startsWith("Replicate")) return;
    bytes ??= bytesInUse(server);
    if (ends.push(workerSeconds()) > TIMED) controller.abort();
  };
  const options = { queue: server.url, intervals: "bootstrap", signal: controller.signal };
  await runStudy(null, { simulation: { market: "price-war" }, ...options, onProgress }).catch(
    (error) => {
      if (!controller.signal.aborted) throw error;
    },
  );
  console.log(`${((ends[TIMED] - ends[0]) / TIMED).toFixed(1)} s a replicate`);
  console.log(`${((await bytes) / 1e6).toFixed(1)} MB of input`);
} finally {
  await stopAll();
  rmSync(folder, { recursive: true });
}

/** Waiting jobs renew their blobs, so only those have nearly all of their 600 seconds left. */
function bytesInUse(server) {
  const script = `local bytes = 0
    for _, key in ipairs(redis.call("KEYS", "*:blob:*")) do
      if redis.call("TTL", key) >= 596 then bytes = bytes + redis.call("STRLEN", key) end
    end
    return bytes`;
  return server.ask("EVAL", script, 0);
}
