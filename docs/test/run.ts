import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import ts from "typescript";
import { blocksOf, programOf, ROOT } from "./pages";
import { standInsFor } from "./stand-ins";

const NEXT_BLOCK = "\u001e\n";
const TIME_LIMIT = 180_000;

async function runModule(folder, name, code) {
  await writeFile(join(folder, name), code);
  const env = { ...process.env, NO_COLOR: "1", FORCE_COLOR: undefined };
  const options = { cwd: folder, env, timeout: TIME_LIMIT };
  return (await promisify(execFile)(process.execPath, [name], options)).stdout;
}

function asJavaScript(page) {
  const program = programOf(page, `process.stdout.write(${JSON.stringify(NEXT_BLOCK)});`);
  if (page.blocks.every(({ language }) => language !== "ts")) return program;
  return ts.transpile(program, { target: ts.ScriptTarget.ESNext, verbatimModuleSyntax: true });
}

/** Runs the page in an empty folder, and returns what each of its blocks printed. */
async function printedBy(page) {
  const folder = await mkdtemp(join(tmpdir(), "twosided-sample-"));
  try {
    await symlink(join(ROOT, "node_modules"), join(folder, "node_modules"), "junction");
    const program = asJavaScript(page);
    const files = {
      "package.json": '{ "type": "module" }',
      ...(await standInsFor(page.setup + program)),
      ...Object.fromEntries(blocksOf(page, "file").map(({ file, code }) => [file, code])),
    };
    for (const [name, content] of Object.entries(files)) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), content);
    }
    if (page.setup) await runModule(folder, "setup.mjs", page.setup);
    return (await runModule(folder, "page.mjs", program)).split(NEXT_BLOCK).slice(1);
  } finally {
    await rm(folder, { recursive: true });
  }
}

function linesOf(text) {
  return text
    .trimEnd()
    .split("\n")
    .map((line) => line.trimEnd());
}

function firstUnprinted(code, printed) {
  const unread = linesOf(printed);
  return [...code.matchAll(/\/\/ → (.*)/g)]
    .map(([, stated]) => stated.trim())
    .find((stated) => unread.splice(0, unread.indexOf(stated) + 1).length === 0);
}

/** Where the page states a value that its samples do not print. It throws if they fail. */
export async function runProblems(page) {
  const programs = blocksOf(page, "program");
  const printed = programs.length > 0 ? await printedBy(page) : [];
  const problems = programs.flatMap(({ code, line }, index) => {
    if (printed[index] === undefined) return `line ${line}: the sample never ran`;
    const missing = firstUnprinted(code, printed[index]);
    return missing ? `line ${line}: states "${missing}", but prints:\n${printed[index]}` : [];
  });
  for (const { code, line } of blocksOf(page, "output")) {
    const actual = printed[programs.findLastIndex((program) => program.line < line)] ?? "";
    if (linesOf(actual).join("\n") !== linesOf(code).join("\n")) {
      problems.push(`line ${line}: the output is:\n${actual}`);
    }
  }
  return problems;
}
