import { join } from "node:path";
import ts from "typescript";
import { blocksOf, programOf, ROOT } from "./pages";

/** Each file of a page's samples, with the line of the page before its first. */
function sourcesOf(page) {
  const folder = join(ROOT, `${page.path}.samples`);
  const hasTypes = page.blocks.some(({ language }) => language === "ts");
  const main = join(folder, hasTypes ? "page.ts" : "page.js");
  const files = blocksOf(page, "file").filter(({ file }) => /\.m?[jt]s$/.test(file));
  return [
    { name: main, code: programOf(page), line: 0 },
    ...files.map(({ file, code, line }) => ({ name: join(folder, file), code, line })),
  ];
}

/** Compiles the pages together, and returns a function that lists one page's type errors. */
export function typeChecker(pages) {
  const { options } = ts.getParsedCommandLineOfConfigFile(
    join(ROOT, "tsconfig.json"),
    { allowJs: true, checkJs: true, noImplicitAny: false, strictNullChecks: false },
    ts.sys,
  );
  options.moduleDetection = ts.ModuleDetectionKind.Force;
  const sources = new Map(pages.flatMap(sourcesOf).map(({ name, code }) => [name, code]));
  const host = Object.assign(ts.createCompilerHost(options), {
    readFile: (name) => sources.get(name) ?? ts.sys.readFile(name),
    fileExists: (name) => sources.has(name) || ts.sys.fileExists(name),
    directoryExists: undefined,
  });
  const program = ts.createProgram([...sources.keys()], options, host);
  return (page) =>
    sourcesOf(page).flatMap(({ name, line }) => {
      const file = program.getSourceFile(name);
      return [
        ...program.getSyntacticDiagnostics(file),
        ...program.getSemanticDiagnostics(file),
      ].map(({ start, messageText }) => {
        const at = line + file.getLineAndCharacterOfPosition(start).line + 1;
        return `line ${at}: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`;
      });
    });
}
