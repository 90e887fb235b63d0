import { library } from "../../tsup.base";
import { withKernels } from "../../tsup.simd";
import { browserWorkers, embedWorkers } from "../../tsup.workers";

// Every entry is built directly into dist, from where the code finds its workers.
const publicEntries = {
  index: "src/index.ts",
  "off-policy": "src/off-policy/index.ts",
  sessions: "src/sessions/index.ts",
};

export default withKernels({
  ...library(Object.values(publicEntries)),
  entry: {
    ...publicEntries,
    worker: "src/worker.ts",
    "pool-worker": "src/pool-worker.ts",
    "worker-modules": "src/worker-modules.ts",
    "worker-modules.browser": "src/worker-modules.browser.ts",
  },
  dts: { entry: publicEntries },
  async onSuccess() {
    await browserWorkers(["worker", "pool-worker"]);
    await embedWorkers({ worker: ["teamWorker"], "pool-worker": ["poolWorker"] });
  },
});
