// Shell samples install, build or run for minutes, so they are read and not run.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parse } from "shell-quote";
import { blocksOf, listFiles, ROOT } from "./pages";

const workspaces = listFiles("package.json", "*/package.json").map((path) => ({
  ...JSON.parse(readFileSync(join(ROOT, path), "utf8")),
  folder: dirname(join(ROOT, path)),
}));

/** The words of each simple command, less the variables that it sets. */
function commandsOf(script) {
  return script
    .replaceAll("\\\n", " ")
    .split("\n")
    .flatMap((line) => {
      const commands = [[]];
      for (const word of parse(line, (name) => `$${name}`)) {
        if (typeof word === "string" || word.pattern) commands.at(-1).push(word.pattern ?? word);
        else if (["&&", "||", "|", ";", "&"].includes(word.op)) commands.push([]);
      }
      return commands.map((words) => words.slice(words.findIndex((word) => !/^\w+=/.test(word))));
    })
    .filter((words) => words.length > 0);
}

const helps = {};

function helpOf(file, ...subcommand) {
  return (helps[[file, ...subcommand]] ??= execFileSync(
    process.execPath,
    [file, ...subcommand, "--help"],
    { encoding: "utf8", timeout: 60_000 },
  ));
}

function flagProblems(file, words) {
  if (!existsSync(file)) return [`${file} does not exist`];
  const flags = words.flatMap((word) => word.match(/^--[\w-]+/) ?? []);
  if (flags.length === 0) return [];
  // A plain script has no --help, and would start its work if asked for it.
  if (!/\/(dist|node_modules)\//.test(realpathSync(file))) {
    const source = readFileSync(file, "utf8");
    return flags.flatMap((flag) => (source.includes(flag.slice(2)) ? [] : `no flag ${flag}`));
  }
  const subcommands = helpOf(file).split("Commands:")[1]?.split(/\s+/) ?? [];
  const help = helpOf(file) + (subcommands.includes(words[0]) ? helpOf(file, words[0]) : "");
  const known = help.match(/--[\w-]+/g);
  return flags.flatMap((flag) => (known.includes(flag) ? [] : `no flag ${flag}`));
}

function npmProblems(words, place) {
  const split = words.includes("--") ? words.indexOf("--") : words.length;
  const own = words.slice(0, split);
  const passed = words.slice(split + 1);
  const [verb, object] = own.filter((word) => !word.startsWith("-"));
  if (verb === "install") {
    return own
      .flatMap((word) => word.match(/^@twosided\/[\w-]+/) ?? [])
      .flatMap((wanted) => (workspaces.some(({ name }) => name === wanted) ? [] : `no ${wanted}`));
  }
  if (!["run", "start", "test"].includes(verb)) return [];
  const named = own.find((_, at) => ["-w", "--workspace"].includes(own[at - 1]));
  const workspace = workspaces.find(
    ({ name, folder }) =>
      (named && name === named) || folder === resolve(place.folder, named ?? ""),
  );
  const name = verb === "run" ? object : verb;
  const script = workspace?.scripts?.[name];
  if (!script) return [`no script "${name}" in ${named ?? place.folder}`];
  const last = commandsOf(script).at(-1);
  return commandProblems([...last, ...passed], { ...place, folder: workspace.folder });
}

/** The file behind a command. npm links a workspace's only if it was built before the install. */
function installed(name) {
  const owner = workspaces.find(({ bin }) => bin?.[name]);
  return owner ? join(owner.folder, owner.bin[name]) : join(ROOT, "node_modules/.bin", name);
}

function commandProblems([program, ...words], place) {
  if (program === "npm") return npmProblems(words, place);
  if (program === "cd") {
    place.folder = resolve(place.folder, words[0]);
    return [];
  }
  const first = words.findIndex((word) => !word.startsWith("-"));
  if (program === "node") {
    const isInline = first < 0 || ["-e", "-p"].includes(words[first - 1]);
    if (isInline || place.files.includes(words[first])) return [];
    return flagProblems(resolve(place.folder, words[first]), words.slice(first + 1));
  }

  if (program === "npx") return flagProblems(installed(words[first]), words.slice(first + 1));
  if (program.includes("/")) return flagProblems(resolve(place.folder, program), words);
  return existsSync(installed(program)) ? flagProblems(installed(program), words) : [];
}

/** Bad syntax, and scripts, packages, files and flags that do not exist. */
export function shellProblems(page) {
  const files = blocksOf(page, "file").map(({ file }) => file);
  return blocksOf(page, "shell").flatMap(({ code, line }) => {
    const place = { folder: ROOT, files };
    const { stderr } = spawnSync("bash", ["-n"], { input: code, encoding: "utf8" });
    const problems = stderr
      ? [stderr]
      : commandsOf(code).flatMap((words) => commandProblems(words, place));
    return problems.map((problem) => `line ${line}: ${problem}`);
  });
}
