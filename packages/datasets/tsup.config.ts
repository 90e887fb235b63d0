import { library } from "../../tsup.base";
import { embedWorkers } from "../../tsup.workers";

export default {
  ...library(
    ["src/index.ts"],
    [
      "src/worker.ts",
      "src/worker-module.ts",
      "src/worker-module.browser.ts",
      "src/files/node.ts",
      "src/files/browser.ts",
    ],
  ),
  onSuccess: () => embedWorkers({ worker: ["workerModule"] }),
};
