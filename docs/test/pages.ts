import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import MarkdownIt from "markdown-it";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const PROGRAMS = ["js", "ts"];
const DATA = ["text", "json", "csv", "yaml", "bibtex"];
const EXEMPTION = /^_Not run by the tests: \S/;

/** The files of the checkout that match, whether or not they are committed yet. */
export function listFiles(...patterns) {
  const options = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"];
  return execFileSync("git", [...options, ...patterns], { cwd: ROOT, encoding: "utf8" })
    .split("\0")
    .filter((path) => path && existsSync(join(ROOT, path)));
}

function kindOf({ language, file, isOutput }, following) {
  if (file) return "file";
  if (isOutput) return "output";
  if (EXEMPTION.test(following)) return "exempt";
  if (PROGRAMS.includes(language)) return "program";
  if (DATA.includes(language)) return "data";
  return language === "sh" ? "shell" : "unknown";
}

/** A page's fenced blocks, each with the line of its opening fence, and its hidden setup. */
export function parsePage(path, text) {
  const tokens = new MarkdownIt({ html: true }).parse(text, {});
  const blocks = tokens.flatMap(({ type, info, content, map }, index) => {
    if (type !== "fence" && type !== "code_block") return [];
    const [language, ...words] = info.trim().split(/\s+/);
    const file = words.find((word) => word.startsWith("file="))?.slice("file=".length);
    const block = { language, file, isOutput: words.includes("output") };
    const kind = kindOf(block, tokens[index + 2]?.content ?? "");
    return [{ kind, language, file, code: content, line: map[0] + 1 }];
  });
  const inline = tokens.flatMap(({ children }) => children ?? []);
  return {
    path,
    blocks,
    setup: [...text.matchAll(/^<!-- setup\n(.*?)^-->/gms)].map(([, code]) => code).join("\n"),
    codeSpans: inline.filter(({ type }) => type === "code_inline").map(({ content }) => content),
    links: inline.flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? []),
    cells: tokens.flatMap(({ type }, index) => (type === "td_open" ? [tokens[index + 1]] : [])),
    headings: tokens.flatMap(({ type }, index) =>
      type === "heading_open"
        ? tokens[index + 1].children.map(({ content }) => content).join("")
        : [],
    ),
  };
}

export function readPages() {
  return listFiles("docs/*.md", "README.md", "packages/*/README.md", "examples/*/README.md").map(
    (path) => parsePage(path, readFileSync(join(ROOT, path), "utf8")),
  );
}

export function blocksOf(page, kind) {
  return page.blocks.filter((block) => block.kind === kind);
}

/** The page's samples as one module, in which each line keeps its number. */
export function programOf(page, opening = "") {
  const lines = [];
  for (const { code, line } of blocksOf(page, "program")) {
    lines[line - 1] = opening;
    code.split("\n").forEach((text, offset) => (lines[line + offset] = text));
  }
  return Array.from(lines).join("\n");
}
