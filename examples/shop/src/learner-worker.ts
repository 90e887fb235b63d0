// The learner's process. It tells its parent how far it has come.
import { setTimeout as sleep } from "node:timers/promises";
import { Learner } from "./learner";

const PAUSE_MS = 100;

process.on("disconnect", () => process.exit());
const [folder, settings] = process.argv.slice(2);
const learner = new Learner(folder, JSON.parse(settings));
for (;;) {
  await learner.publish();
  process.send?.(learner.status);
  do await sleep(PAUSE_MS);
  while (!learner.read());
}
