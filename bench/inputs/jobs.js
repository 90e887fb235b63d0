import { replicateTask } from "@twosided/core-math";

/** Arithmetic alone, so that any loss is the executor's. */
export const meanOfDraws = replicateTask("mean-of-draws", ({ draws }, { random }) => {
  let total = 0;
  for (let draw = 0; draw < draws; draw++) total += random.normal();
  return total / draws;
});
