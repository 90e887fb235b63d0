import { library } from "../../tsup.base";

export default library(["src/index.ts", "src/internal.ts", "src/worker.ts"], ["src/cli.ts"]);
