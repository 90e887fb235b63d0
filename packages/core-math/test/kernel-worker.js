import { serveKernels } from "../dist/index.js";
import { actingKernel } from "./failing-fixtures.js";
import { counting } from "./parallel-fixtures.js";

await serveKernels([counting, actingKernel]);
