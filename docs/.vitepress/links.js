import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { DOCS, readmes, ROOT } from "./readmes.js";

/** Where the site shows a file of the checkout, if it does. */
function routeOf(file) {
  const name = basename(dirname(file));
  if (readmes.get(name) === file) return `/quick-start/${name}.md`;
  return dirname(file) === DOCS && file.endsWith(".md") ? `/${basename(file)}` : null;
}

function sourceOf(page) {
  return page.startsWith("quick-start/") ? readmes.get(basename(page, ".md")) : join(DOCS, page);
}

/**
 * A markdown-it plugin. Pages link to files as the checkout lays them out. A link to a README goes
 * to its quick start, and one to source code, which the site does not hold, becomes its text.
 */
export function checkoutLinks(markdown) {
  markdown.core.ruler.push("checkout-links", ({ tokens, env }) => {
    for (const { children } of tokens) {
      children?.forEach((token, index) => {
        const link = token.type === "link_open" && token.attrGet("href");
        if (!link || /^(\w+:|#)/.test(link)) return;
        const [path, anchor] = decodeURI(link).split("#");
        const file = resolve(dirname(sourceOf(env.relativePath)), path);
        if (!existsSync(file)) throw new Error(`Dead link in ${env.relativePath}: ${link}`);
        const route = routeOf(file);
        if (route) return token.attrSet("href", anchor ? `${route}#${anchor}` : route);
        const close = children.slice(index).find(({ type }) => type === "link_close");
        const attrs = [["title", relative(ROOT, file)]];
        Object.assign(token, { type: "source_open", tag: "span", attrs });
        Object.assign(close, { type: "source_close", tag: "span" });
      });
    }
  });
}
