import { library } from "../../tsup.base";
import { browserWorkers } from "../../tsup.browser";

export default {
  ...library(
    ["src/index.ts"],
    ["src/worker.ts", "src/worker-module.ts", "src/worker-module.browser.ts"],
  ),
  onSuccess: browserWorkers(["worker"]),
};
