// npm runs `prepare` after every install in this checkout, and also when another project installs
// it from git. Only the second needs a build, and only of the packages that it will get.
import { execSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { published, ROOT } from "./workspaces.js";

const fromRoot = relative(ROOT, realpathSync(process.env.INIT_CWD ?? ROOT));
const isForAnotherProject = fromRoot.startsWith("..") || isAbsolute(fromRoot);
if (isForAnotherProject || process.env.npm_command === "pack") {
  const filters = published.map(({ name }) => `--filter=${name}`);
  execSync(`npm run --silent build -- ${filters.join(" ")}`, { cwd: ROOT, stdio: "inherit" });
}
