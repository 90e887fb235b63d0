import { serveTasks } from "../dist/index.js";
import { acting } from "./failing-fixtures.js";
import { applyModel, inspect, scaler } from "./parallel-fixtures.js";

await serveTasks([applyModel, acting, inspect], { scaler: ({ factor }) => scaler(factor) });
