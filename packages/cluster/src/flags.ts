import { withoutLogins } from "@twosided/core-math/node";
import type { Command } from "commander";

/** Commander quotes a mistyped flag, which may hold a password. */
export function hideLogins(command: Command): Command {
  return command.configureOutput({ outputError: (text, write) => write(withoutLogins(text)) });
}

/**
 * Adds `--threads`, `--queue`, `--queue-wait`, `--checkpoints` and `--no-checkpoints` to a command.
 * Their values are `withRun`'s options, where `checkpoints` should default to the output folder.
 */
export function addPlacementFlags(command: Command): Command {
  return hideLogins(command)
    .optionsGroup("Where it runs:")
    .option("--threads <count>", "(default: one for each core)", Number)
    .option("--queue <url>", "run jobs on the workers at redis://HOST:PORT, or rediss://… for TLS")
    .option("--queue-wait <seconds>", "how long to wait for them (default: 30)", Number)
    .option(
      "--checkpoints <folder>",
      "keeps finished work, to resume from (default: the output folder)",
    )
    .option("--no-checkpoints", "keep none");
}
