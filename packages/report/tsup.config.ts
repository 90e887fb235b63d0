import { library } from "../../tsup.base";

export default library(
  ["src/index.ts", "src/files.ts"],
  ["src/plot/node.ts", "src/plot/browser.ts"],
);
