import { serveTasks } from "@twosided/core-math";

await serveTasks([{ name: "square", run: (x) => x * x }]);
