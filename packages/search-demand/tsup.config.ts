import { library } from "../../tsup.base";
import { withKernels } from "../../tsup.simd";
import { browserWorkers, embedWorkers } from "../../tsup.workers";

export default withKernels({
  ...library(
    ["src/index.ts"],
    ["src/worker.ts", "src/worker-module.ts", "src/worker-module.browser.ts"],
  ),
  async onSuccess() {
    await browserWorkers(["worker"]);
    await embedWorkers({ worker: ["workerModule"] });
  },
});
