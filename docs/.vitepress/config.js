import katex from "@vscode/markdown-it-katex";
import { slug } from "github-slugger";
import { defineConfig } from "vitepress";
import { siteProblems } from "./audit.js";
import { checkoutLinks } from "./links.js";
import { sidebar } from "./navigation.js";
import { readExports, referenceLinks } from "./reference.js";
import { stackingTables } from "./tables.js";

export default defineConfig({
  title: "Twosided",
  description: "TypeScript libraries for two-sided marketplaces",
  lang: "en-GB",
  head: [["link", { rel: "icon", href: "data:," }]],
  markdown: {
    // The anchors are those that the pages have as plain Markdown.
    anchor: { slugify: (heading) => slug(heading) },
    attrs: { disable: true },
    config: (markdown) =>
      markdown
        .use(checkoutLinks)
        .use(katex.default, { throwOnError: true })
        .use(stackingTables)
        .use(referenceLinks, readExports()),
  },
  themeConfig: {
    nav: [
      { text: "Glossary", link: "/glossary" },
      { text: "Reference", link: "/reference/index.html", target: "_self" },
    ],
    sidebar,
    search: { provider: "local" },
  },
  buildEnd({ outDir }) {
    const problems = siteProblems(outDir);
    if (problems.length > 0) throw new Error(problems.join("\n"));
  },
});
