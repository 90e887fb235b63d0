import { library } from "../../tsup.base";
import { embedWorkers } from "../../tsup.workers";

export default {
  ...library(
    ["src/index.ts", "src/internal.ts", "src/worker.ts"],
    ["src/cli.ts", "src/worker-module.ts"],
  ),
  onSuccess: () => embedWorkers({ worker: ["workerModule", "codeModule"] }),
};
