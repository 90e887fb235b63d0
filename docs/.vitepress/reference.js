import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DOCS } from "./readmes.js";

const INDEX_MARK = "<!-- The site lists every function here. -->";

/** By page, the names that mean something else there, such as a method or a result's field. */
const NAMESAKES = {
  "architecture.md": ["Policy"],
  "search-demand-results.md": ["elasticities"],
  "own-data.md": ["isMissing"],
  "search-demand-prices.md": ["priceSpread"],
};

/** What TypeDoc found, which must have run first. */
export function readExports() {
  return JSON.parse(readFileSync(join(DOCS, "public/reference/exports.json"), "utf8"));
}

/** The export that a span of code begins with. A plain word counts only as a call. */
function exportIn(code, exported, { source, page }) {
  const [, name, call] = code.match(/^(?:await )?(\w+)(?:(\()|$)/) ?? [];
  if (!name || !(call || /[A-Z]/.test(name)) || NAMESAKES[page]?.includes(name)) return undefined;
  const matches = exported.filter((one) => one.name === name);
  if (matches.length === 1) return matches[0];
  const imported = source.match(new RegExp(`import {[^}]*\\b${name}\\b[^}]*} from "(.*?)"`))?.[1];
  return matches.find(({ module }) => (imported ? module === imported : source.includes(module)));
}

const linkTo = ({ url }, html) => `<a class="api" href="${url}" target="_self">${html}</a>`;

/** A heading for each function, so that the site's search finds it by name. */
function functionIndex(exported) {
  const functions = exported.filter(({ isFunction }) => isFunction);
  return [...new Set(functions.map(({ module }) => module))]
    .flatMap((module) => [
      `## ${module}`,
      ...functions
        .filter((one) => one.module === module)
        .map((one) => `### ${one.name}\n\n${one.summary} ${linkTo(one, "Reference")}`),
    ])
    .join("\n\n");
}

/** A markdown-it plugin that links each exported name to its page in the reference. */
export function referenceLinks(markdown, exported) {
  markdown.core.ruler.before("block", "function-index", (state) => {
    state.src = state.src.replace(INDEX_MARK, () => functionIndex(exported));
  });
  markdown.core.ruler.push("reference-links", ({ tokens, src, env }) => {
    const place = { source: src, page: env.relativePath };
    tokens.forEach(({ children }, index) => {
      if (tokens[index - 1]?.type === "heading_open") return;
      let isInLink = false;
      for (const token of children ?? []) {
        if (/^(link|source)_/.test(token.type)) isInLink = token.nesting === 1;
        const target = token.type === "code_inline" && exportIn(token.content, exported, place);
        if (!target || isInLink) continue;
        const code = `<code v-pre>${markdown.utils.escapeHtml(token.content)}</code>`;
        Object.assign(token, { type: "html_inline", content: linkTo(target, code) });
      }
    });
  });
}
