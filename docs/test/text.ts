import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import GithubSlugger from "github-slugger";
import { listFiles, ROOT } from "./pages";

function hasAnchor({ headings }, anchor) {
  const slugger = new GithubSlugger();
  return headings.some((heading) => slugger.slug(heading) === anchor);
}

/** Links that are dead when the page is read as plain Markdown. */
export function linkProblems(page, pages) {
  return page.links.flatMap((link) => {
    if (/^\w+:/.test(link)) return [];
    const [file, anchor] = decodeURI(link).split("#");
    const path = file ? join(dirname(page.path), file) : page.path;
    const target = pages.find((other) => other.path === path);
    const isLive = anchor && target ? hasAnchor(target, anchor) : existsSync(join(ROOT, path));
    return isLive ? [] : `dead link ${link}`;
  });
}

/** Pointers from source code to a page, or a heading, that does not exist. */
export function pointerProblems(source, pages) {
  const links = source.match(/(?<![\w/])docs\/[\w-]+\.md(#[\w-]+)?/g) ?? [];
  return linkProblems({ path: "README.md", links }, pages);
}

const MOST_WORDS_IN_A_CELL = 12;

/** Cells that explain, where a sentence should. Links, code and maths do not count. */
export function cellProblems(page) {
  return page.cells.flatMap(({ content }) => {
    const words = content.replaceAll(/\[.*?\]\(.*?\)|`.*?`|\$.*?\$/g, "").match(/[a-z][\w'-]*/gi);
    return words?.length > MOST_WORDS_IN_A_CELL ? `a cell explains: ${content}` : [];
  });
}

const camelCaseIn = (text) => text.match(/\b[a-z]+[A-Z][a-z][A-Za-z]*\b/g) ?? [];
let inSource;

/** Names in backticks that no code uses, as after a rename. MATLAB's files are not ours. */
export function nameProblems(page) {
  inSource ??= new Set(
    listFiles("*.ts", "*.js", "*.json", ":!docs", ":!*/test/*").flatMap((path) =>
      camelCaseIn(readFileSync(join(ROOT, path), "utf8")),
    ),
  );
  const inSamples = camelCaseIn(page.blocks.map(({ code }) => code).join("\n"));
  return page.codeSpans
    .filter((span) => !span.endsWith(".m"))
    .flatMap((span) => camelCaseIn(span.match(/^[\w.]+/)?.[0] ?? ""))
    .flatMap((name) => (inSource.has(name) || inSamples.includes(name) ? [] : `no name ${name}`));
}

/** Blocks that nothing checks, and JSON that does not parse. */
export function blockProblems(page) {
  return page.blocks.flatMap(({ kind, language, code, line }) => {
    if (kind === "unknown") return `line ${line}: a "${language}" block is neither run nor exempt`;
    try {
      if (language === "json") JSON.parse(code);
      return [];
    } catch (error) {
      return `line ${line}: ${error.message}`;
    }
  });
}
