import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { siteProblems } from "../.vitepress/audit.js";

function problemsWith(html, css = "") {
  const folder = mkdtempSync(join(tmpdir(), "twosided-site-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "inner"));
  writeFileSync(join(folder, "index.html"), '<h1 id="top">Top</h1>');
  writeFileSync(join(folder, "inner/page.html"), html);
  writeFileSync(join(folder, "style.css"), css);
  return siteProblems(folder);
}

test("a site may link to its own pages and to other sites", () => {
  const links = ["/", "/#top", "../index.html#top", "page.html", "https://example.org/"];
  expect(problemsWith(links.map((link) => `<a href="${link}"></a>`).join(""))).toEqual([]);
});

test.each([
  '<a href="/absent.html"></a>',
  '<a href="/index.html#absent"></a>',
  '<a href="#top"></a>',
  '<img src="absent.png">',
  '<script src="https://example.org/a.js"></script>',
  '<link rel="stylesheet" href="//example.org/a.css">',
])("the site's build refuses %s", (html) => {
  expect(problemsWith(html)).toHaveLength(1);
});

test("the site's build refuses a font from another host", () => {
  expect(problemsWith("", '@font-face { src: url("https://example.org/a.woff") }')).toHaveLength(1);
});
