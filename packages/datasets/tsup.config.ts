import { library } from "../../tsup.base";

export default library(
  ["src/index.ts"],
  ["src/worker.ts", "src/files/node.ts", "src/files/browser.ts"],
);
