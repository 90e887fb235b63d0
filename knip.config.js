import { workspaces } from "./scripts/workspaces.js";

/** Node starts these by path, so no import leads to them. */
const STARTED_BY_PATH = ["bench/**/*.{js,ts}", "test/stored.js", "test/**/*worker*.js"];

/** The sources of the files in dist that a package.json names. */
function sourcesOf({ exports, imports, bin }) {
  const names = JSON.stringify([exports, imports, bin]).match(/(?<=dist\/)[\w/.-]+(?=\.js")/g);
  return (names ?? []).flatMap((name) => [`src/${name}.ts`, `src/${name}/index.ts`]);
}

export default {
  workspaces: {
    ".": { entry: ["bench/**/*.js", ".ci/*.js", "test/install/use.js"] },
    ...Object.fromEntries(
      workspaces.map((workspace) => [
        workspace.folder,
        { entry: [...sourcesOf(workspace), "src/{cli,*worker}.ts", "assembly/kernels.ts", ...STARTED_BY_PATH] },
      ]),
    ),
  },
  // A type that an exported function names must be exported too, for the declarations.
  ignoreExportsUsedInFile: { interface: true, type: true },
};
