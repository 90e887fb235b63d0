#!/usr/bin/env node
import { pathToFileURL } from "node:url";
import { reportFailure } from "@twosided/core-math/node";
import { Command } from "commander";
import { version } from "../package.json";
import { hideLogins } from "./flags";
import { startWorker } from "./open";
import type { WorkerOptions } from "./options";

type Flags = Omit<WorkerOptions, "url" | "workerModule"> & { queue: string };

async function work(module: string, { queue, ...options }: Flags): Promise<void> {
  const worker = await startWorker({ url: queue, workerModule: pathToFileURL(module), ...options });
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void worker.close());
  console.error(`Working for ${worker.description}`);
  await worker.done;
}

hideLogins(new Command("twosided-worker"))
  .description("Runs jobs from a queue. A password is read from TWOSIDED_QUEUE_PASSWORD.")
  .version(version)
  .argument("<module>", "a file that calls serveTasks with all that this worker may run")
  .requiredOption("--queue <url>", "redis://HOST:PORT, or rediss://… for TLS")
  .option("--threads <count>", "jobs at once (default: one for each core)", Number)
  .option("--lease <seconds>", "if it dies, its jobs go to others after this (default: 20)", Number)
  .option("--wait <seconds>", "give up after this long without the server (default: 300)", Number)
  .option("--cache <MiB>", "memory for large inputs (default: 2048)", Number)
  .action(work)
  .parseAsync()
  .catch(reportFailure);
