import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Redis } from "ioredis";

const children = new Set();

/** Starts a program. `output` gathers all that it prints, and `ended` gives its exit code or signal. */
export function start(command, args, env = {}) {
  const child = spawn(command, args.map(String), { env: { ...process.env, ...env } });
  children.add(child);
  child.output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (text) => (child.output += text));
  child.ended = once(child, "close").then(([code, signal]) => {
    children.delete(child);
    return code ?? signal;
  });
  return child;
}

export const startNode = (script, args, env) =>
  start(process.execPath, [fileURLToPath(script), ...args], env);

export function stop(child, signal = "SIGKILL") {
  child.kill(signal);
  return child.ended;
}

export const stopAll = () => Promise.all([...children].map((child) => stop(child)));

/** Waits for a truthy value. */
export async function until(check) {
  for (const end = Date.now() + 90_000; Date.now() < end; await sleep(10)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Still false: ${check}`);
}

async function whenPrinted(child, text) {
  await Promise.race([
    until(() => child.output.includes(text) || !children.has(child)),
    child.ended,
  ]);
  if (!child.output.includes(text)) throw new Error(child.output);
  return child;
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** A server on loopback, with its files in `folder`. `flags` may be a function of its port. */
export async function startServer(folder, flags = []) {
  const port = await freePort();
  const args = ["--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", ""];
  args.push(...(Array.isArray(flags) ? flags : flags(port)));
  const password = args.find((_, i) => args[i - 1] === "--requirepass");
  const server = {
    port,
    url: `redis://127.0.0.1:${port}`,
    async start() {
      const child = start(process.env.VALKEY_SERVER ?? "valkey-server", args);
      server.process = await whenPrinted(child, "Ready to accept");
    },
    async ask(...command) {
      const client = new Redis(port, "127.0.0.1", { password });
      return client.call(...command).finally(() => client.disconnect());
    },
    async statistic(name) {
      return Number(new RegExp(`${name}[:=]([\\d.]+)`).exec(await server.ask("INFO", "ALL"))[1]);
    },
  };
  await server.start();
  return server;
}

export const workerCommand = new URL("../dist/cli.js", import.meta.url);

export function startWorkerProcess(url, module, { env, flags = ["--lease", 1] } = {}) {
  const args = [fileURLToPath(module), "--queue", url, "--threads", 1, ...flags];
  return whenPrinted(startNode(workerCommand, args, env), "Working for");
}
