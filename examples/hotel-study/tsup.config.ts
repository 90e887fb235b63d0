import { library } from "../../tsup.base";
import { embedWorkers } from "../../tsup.workers";

export default {
  ...library(["src/index.ts"], ["src/cli.ts", "src/worker.ts", "src/worker-module.ts"]),
  onSuccess: () => embedWorkers({ worker: ["workerModule", "codeModule"] }),
};
