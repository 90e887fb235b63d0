import { published, workspaces } from "./scripts/workspaces.js";

/** These are loaded by path, so no import leads to them. */
const LOADED_BY_PATH = [
  "src/{cli,*worker,provenance}.ts",
  "src/sessions/models/network.ts",
  "assembly/kernels.ts",
  "bench/**/*.{js,ts}",
  "test/stored.js",
  "test/**/*worker*.js",
];

/** The sources of the files in dist that a package.json names. */
function sourcesOf({ exports, imports, bin }) {
  const names = JSON.stringify([exports, imports, bin]).match(/(?<=dist\/)[\w/.-]+(?=\.js")/g);
  return (names ?? []).flatMap((name) => [`src/${name}.ts`, `src/${name}/index.ts`]);
}

export default {
  workspaces: {
    ".": {
      entry: [
        "bench/**/*.js",
        ".ci/*.js",
        "test/install/{use,*-worker}.js",
        "docs/.vitepress/{config,function-pages,module-names,theme/index}.js",
        "docs/**/*.paths.js",
      ],
      ignoreDependencies: [
        // The root repeats these for installs from git.
        ...published.flatMap(({ dependencies }) => Object.keys(dependencies)),
        "typedoc-plugin-zod",
        // The tests of installs run it by its path.
        "pnpm",
      ],
    },
    ...Object.fromEntries(
      workspaces.map((workspace) => [
        workspace.folder,
        { entry: [...sourcesOf(workspace), ...LOADED_BY_PATH] },
      ]),
    ),
  },
  // A type that an exported function names must be exported too, for the declarations.
  ignoreExportsUsedInFile: { interface: true, type: true },
};
