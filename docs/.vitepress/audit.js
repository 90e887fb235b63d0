import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseHTML } from "linkedom";

const isRemote = (address) => /^(https?:)?\/\//.test(address);
const REMOTE_IN_CSS = /(?:url\(|@import)\s*["']?((?:https?:)?\/\/[^"')]+)/g;

function readPage(file) {
  const { document } = parseHTML(readFileSync(file, "utf8"));
  const values = (selector, name) =>
    document.querySelectorAll(selector).map((element) => element.getAttribute(name));
  return {
    ids: new Set(values("[id]", "id")),
    links: values("a[href]", "href"),
    loads: [...values("[src]", "src"), ...values("link[href]", "href")],
  };
}

/**
 * What is wrong with a built site: dead links, with the anchors and the navigation that VitePress
 * does not check, and anything that would be loaded from another host.
 */
export function siteProblems(folder) {
  const files = readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
  const ending = (extension) => files.filter((file) => file.endsWith(extension));
  const pages = new Map(ending(".html").map((file) => [file, readPage(file)]));
  const isDead = (link, from) => {
    if (/^\w+:/.test(link) || isRemote(link)) return false;
    const url = new URL(
      link.replace(/^\//, "./"),
      pathToFileURL(link[0] === "/" ? `${folder}/` : from),
    );
    const target = fileURLToPath(url).replace(/[/\\]$/, "$&index.html");
    const anchor = decodeURIComponent(url.hash.slice(1));
    return anchor && pages.has(target) ? !pages.get(target).ids.has(anchor) : !existsSync(target);
  };
  return [
    ...[...pages].flatMap(([file, { links, loads }]) => [
      ...[...new Set([...links, ...loads])]
        .filter((link) => isDead(link, file))
        .map((link) => `${file}: dead link ${link}`),
      ...loads.filter(isRemote).map((address) => `${file}: loads ${address}`),
    ]),
    ...ending(".css").flatMap((file) =>
      [...readFileSync(file, "utf8").matchAll(REMOTE_IN_CSS)].map(
        ([, address]) => `${file}: loads ${address}`,
      ),
    ),
  ];
}
