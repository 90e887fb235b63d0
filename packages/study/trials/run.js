// Blind trials: the study on marketplaces from a simulator that shares no code with it.
import { appendFileSync } from "node:fs";
import { Command, InvalidArgumentError } from "commander";
import { runTrial } from "./outcome.js";
import { simulateTrial } from "./simulator/index.js";
import { KINDS } from "./simulator/kinds.js";
import { openStore } from "./store.js";
import { describeOutcome, renderOutcomes } from "./table.js";

const MOST_SEEDS = 10_000;

function seedRange(text) {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  const length = last - first + 1;
  if (!(length >= 1 && length <= MOST_SEEDS)) {
    throw new InvalidArgumentError(
      `Give one seed, or a range of up to ${MOST_SEEDS}, such as 1-5.`,
    );
  }
  return Array.from({ length }, (_, index) => Number(first) + index);
}

function kindList(text) {
  const kinds = [...new Set(text.split(","))];
  if (kinds.every((kind) => Object.hasOwn(KINDS, kind))) return kinds;
  throw new InvalidArgumentError(`The kinds are ${Object.keys(KINDS).join(", ")}.`);
}

const { seeds, kinds, cache, records } = new Command("npm run bench:trials --")
  .description(
    "Runs the study on a marketplace of each kind for each seed, and prints how it did. A run that was stopped resumes.",
  )
  .option("--seeds <range>", "one seed, or a range", seedRange, seedRange("1-5"))
  .option("--kinds <list>", "kinds, with commas between", kindList, Object.keys(KINDS))
  .option("--cache <folder>", "where marketplaces and outcomes are kept")
  .option("--records <file>", "adds each trial's outcome to this file, as a line of JSON")
  .parse()
  .opts();

const store = openStore(cache);
const outcomes = [];
for (const seed of seeds) {
  for (const kind of kinds) {
    const name = `${kind}-${seed}`;
    const outcome = await store.outcome(name, async () =>
      runTrial(await store.trial(name, () => simulateTrial(kind, seed))),
    );
    console.error(describeOutcome(outcome));
    if (records) appendFileSync(records, `${JSON.stringify(outcome)}\n`);
    outcomes.push(outcome);
  }
}
console.error(`Outcomes are kept in ${store.outcomes}\n`);
console.log(renderOutcomes(outcomes));
