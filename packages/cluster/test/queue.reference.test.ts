import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Random, runReplicates } from "@twosided/core-math";
import { codeVersion, fromBytes } from "@twosided/core-math/node";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { queueExecutor } from "../src";
import { batchChannel, PREFIX, queueName, repliesKey } from "../src/protocol";
import {
  start,
  startNode,
  startServer,
  startWorkerProcess,
  stop,
  stopAll,
  until,
  workerCommand,
} from "./processes";
import { act, line, resample } from "./tasks";

const workerModule = new URL("tasks.js", import.meta.url);
const root = mkdtempSync(join(tmpdir(), "twosided-"));
const newFolder = () => mkdtempSync(join(root, "test-"));
const random = Random.fromSeed(1);
const input = {
  values: Float64Array.from({ length: 250_000 }, () => random.normal()),
  model: line(0.5),
};
const study = (options = {}, gate = undefined) =>
  runReplicates(resample, { ...input, gate }, { replicates: 30, ...options });

const executors = [];
async function open(url, options = {}) {
  executors.push(await queueExecutor({ url, workerModule, ...options }));
  return executors.at(-1);
}
afterEach(async () => {
  await Promise.all(executors.splice(0).map((executor) => executor.close()));
  vi.unstubAllEnvs();
});
afterAll(async () => {
  await stopAll();
  rmSync(root, { recursive: true });
});

async function startCluster(flags = []) {
  const server = await startServer(newFolder(), flags);
  const workers = await Promise.all([1, 2].map(() => startWorkerProcess(server.url, workerModule)));
  return { server, workers };
}

/** A gate at which one replicate waits. `reached` gives the process that has it. */
function newGate() {
  const path = join(newFolder(), "gate");
  const pid = () => existsSync(`${path}.pid`) && Number(readFileSync(`${path}.pid`, "utf8"));
  return { path, reached: () => until(pid), open: () => writeFileSync(path, "") };
}

describe("two workers", () => {
  let server, workers;
  beforeAll(async () => void ({ server, workers } = await startCluster()));

  it("give the local bits, and fetch a large input once each over several calls", async () => {
    const executor = await open(server.url);
    await server.ask("CONFIG", "RESETSTAT");
    for (const seed of [1, 2, 3])
      expect(await study({ executor, seed })).toStrictEqual(await study({ seed }));
    const copies = async (name) =>
      Math.floor((await server.statistic(name)) / input.values.byteLength);
    expect(await copies("total_net_input_bytes")).toBe(1);
    expect(await copies("total_net_output_bytes")).toBeLessThanOrEqual(2);
  });

  it("serve two studies at once, one of which ends first", async () => {
    const slow = await open(server.url);
    const quick = await open(server.url);
    const gate = newGate();
    const slowResults = study({ executor: slow, seed: 4 }, gate.path);
    expect(await study({ executor: quick, seed: 5 })).toStrictEqual(await study({ seed: 5 }));
    await quick.close();
    gate.open();
    expect(await slowResults).toStrictEqual(await study({ seed: 4 }));
  });

  it("pass on errors, outlive a thread, and keep equal arrays apart", async () => {
    const executor = await open(server.url);
    const failure = { code: "not-converged", message: "first" };
    await expect(
      executor.map(act, [{ fails: "first" }, { fails: "second" }]),
    ).rejects.toMatchObject(failure);
    await expect(executor.map(act, [{ exits: true }])).rejects.toThrow(/exited with code 1/);
    await expect(executor.map({ ...act, name: "node:fs" }, [1])).rejects.toThrow(/lists no task/);
    const [one, other, third] = [1, 2, 3].map(() => new Float64Array(1000));
    expect(await executor.map(act, [{ twins: [one, other] }, { twins: [third, third] }])).toEqual([
      false,
      true,
    ]);
  });

  it("refuse a job of another version, and survive a malformed one", async () => {
    const [connection, presence] = [1, 2].map(() => new Redis(server.port, "127.0.0.1"));
    const queue = new Queue(queueName(codeVersion([workerModule])), { connection, prefix: PREFIX });
    const job = { version: "other", study: crypto.randomUUID(), batch: 0, task: "act", input: "" };
    await presence.subscribe(batchChannel(job.study, 0));
    await queue.addBulk([{ nonsense: 1 }, job].map((data) => ({ name: "job", data })));
    const [, reply] = await connection.blpopBuffer(repliesKey(job.study), 0);
    expect(fromBytes(reply).error.message).toMatch(/refused a job of another version/);
    for (const client of [connection, presence]) client.disconnect();
  });

  it("are no use to a study with other code, which is told so", async () => {
    const changed = join(newFolder(), "tasks.js");
    writeFileSync(changed, `import "${workerModule}";`);
    await expect(
      open(server.url, { workerModule: pathToFileURL(changed), wait: 0 }),
    ).rejects.toThrow(/no worker with the code \w{16} .* Its workers have \w{16} \(Node/);
  });

  it("are joined by one that quits, rather than run code rebuilt after it started", async () => {
    const rebuilt = pathToFileURL(join(newFolder(), "tasks.js"));
    writeFileSync(rebuilt, `import("${workerModule}");`);
    const worker = await startWorkerProcess(server.url, rebuilt);
    const executor = await open(server.url, { workerModule: rebuilt, wait: 0 });
    writeFileSync(rebuilt, `import("${workerModule}"); // changed`);
    await expect(study({ executor })).rejects.toThrow(/has no worker/);
    expect([await worker.ended, worker.output]).toEqual([1, expect.stringMatching(/has changed/)]);
  });

  it("let a script end that forgets to close its executor", async () => {
    const script = `
      import { queueExecutor } from "@twosided/cluster";
      import { act } from "${workerModule}";
      const executor = await queueExecutor({ url: "${server.url}", workerModule: new URL("${workerModule}") });
      console.log(...(await executor.map(act, [{ twins: [1, 1] }])));`;
    const child = start(process.execPath, ["--input-type=module", "--eval", script]);
    expect([await child.ended, child.output]).toEqual([0, expect.stringContaining("true")]);
  });

  it("finish the job of one that is killed, and of one that is asked to stop", async () => {
    for (const signal of ["SIGKILL", "SIGTERM"]) {
      const gate = newGate();
      const results = study({ executor: await open(server.url) }, gate.path);
      const pid = await gate.reached();
      const index = workers.findIndex((worker) => worker.pid === pid);
      expect(await stop(workers[index], signal)).toBe(signal === "SIGTERM" ? 0 : signal);
      gate.open();
      expect(await results).toStrictEqual(await study());
      if (signal === "SIGKILL") workers[index] = await startWorkerProcess(server.url, workerModule);
    }
  });

  it("give up the jobs of an aborted study, and leave no key when all have ended", async () => {
    const executor = await open(server.url);
    const gate = newGate();
    const controller = new AbortController();
    const aborted = study({ executor, signal: controller.signal }, gate.path);
    await gate.reached();
    controller.abort();
    await expect(aborted).rejects.toMatchObject({ name: "AbortError" });
    // The only worker left is held at a gate that never opens.
    expect(await study({ executor })).toStrictEqual(await study());
    await executor.close();
    await Promise.all(workers.map((worker) => stop(worker, "SIGTERM")));
    expect(await server.ask("KEYS", "*")).toEqual([]);
  });

  it("are missed by a study that finds none", () =>
    expect(open(server.url, { wait: 0 })).rejects.toThrow(/no worker .* twosided-worker/));
});

it.each([
  ["with", ["--appendonly", "yes"]],
  ["without", []],
])("gives the local bits when the server restarts %s persistence", async (persists, flags) => {
  const { server, workers } = await startCluster(flags);
  const gates = [newGate(), newGate()];
  const executor = await open(server.url);
  // With both workers held, most jobs are still on the server when it dies.
  const results = gates.map((gate, seed) => study({ executor, seed }, gate.path));
  await Promise.all(gates.map((gate) => gate.reached()));
  await stop(server.process);
  gates[0].open();
  await server.start();
  if (persists === "with") expect(await server.ask("KEYS", "*:blob:*")).not.toEqual([]);
  gates[1].open();
  for (const seed of [0, 1]) expect(await results[seed]).toStrictEqual(await study({ seed }));

  // And again between two calls, while the study is idle.
  await stop(server.process);
  await server.start();
  expect(await study({ executor })).toStrictEqual(await study());
  await Promise.all([...workers, server.process].map((child) => stop(child)));
});

it("fails a study, and ends a worker, when the server stays away", async () => {
  const server = await startServer(newFolder());
  const worker = await startWorkerProcess(server.url, workerModule, { flags: ["--wait", 2] });
  const gate = newGate();
  const results = study({ executor: await open(server.url, { wait: 1 }) }, gate.path);
  await gate.reached();
  server.process.kill("SIGKILL");
  await expect(results).rejects.toThrow(/Cannot use the queue at redis:.* no answer in 1 s/);
  expect([await worker.ended, worker.output]).toEqual([
    1,
    expect.stringMatching(/no answer in 2 s/),
  ]);
  await expect(open(server.url)).rejects.toThrow(/Cannot use the queue .*ECONNREFUSED/);
});

it("works with a password and TLS, and shows the password nowhere", async () => {
  const folder = newFolder();
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(folder, name));
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1`;
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], {
    stdio: "ignore",
  });
  const password = "s3cr@t/word";
  const { port } = await startServer(folder, (tlsPort) => [
    "--port",
    0,
    "--tls-port",
    tlsPort,
    "--requirepass",
    password,
    "--tls-key-file",
    key,
    "--tls-cert-file",
    cert,
    "--tls-ca-cert-file",
    cert,
  ]);
  const urlWith = (login) => `rediss://:${encodeURIComponent(login)}@127.0.0.1:${port}/2`;
  const url = `rediss://127.0.0.1:${port}/2`;
  const expectRefusal = async (address, pattern) => {
    const error = await open(address).catch((refusal) => refusal);
    expect(error.message).toMatch(pattern);
    expect(error.stack + error.cause).not.toContain("s3cr");
  };

  await expectRefusal(urlWith(password), /self.signed certificate/);
  vi.stubEnv("TWOSIDED_QUEUE_CA", cert);
  vi.stubEnv("TWOSIDED_QUEUE_CERT", cert);
  vi.stubEnv("TWOSIDED_QUEUE_KEY", key);
  await expectRefusal(url, /NOAUTH.*TWOSIDED_QUEUE_PASSWORD/);
  await expectRefusal(urlWith("s3cr-wrong"), /WRONGPASS/);

  const worker = await startWorkerProcess(urlWith(password), workerModule);
  const mistyped = startNode(workerCommand, [
    "tasks.js",
    "--queue",
    url,
    `--qeue=${urlWith(password)}`,
  ]);
  vi.stubEnv("TWOSIDED_QUEUE_PASSWORD", password);
  expect(await study({ executor: await open(url) })).toStrictEqual(await study());
  expect(await mistyped.ended).toBe(1);
  const listed = readFileSync(`/proc/${worker.pid}/cmdline`, "utf8");
  expect(listed + worker.output + mistyped.output).not.toContain("s3cr");
});
