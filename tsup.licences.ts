import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "esbuild";

const PACKAGE_FOLDER = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/;

/** Its licence and notice files, or else the section of its README that holds the licence. */
function licenceOf(folder: string): string {
  const read = (name: string): string => readFileSync(join(folder, name), "utf8").trim();
  const files = readdirSync(folder).filter((name) => /^(licen[cs]e|notice)/i.test(name));
  const text = files.map(read).join("\n\n") || read("README.md").match(/^LICENSE\b[^]*/m)?.[0];
  if (!text) throw new Error(`${folder} is bundled, but its licence was not found.`);
  return text;
}

/** Writes the licence of every library in a bundle to `file`, in dist. */
export function keepLicences(file: string): Plugin {
  return {
    name: "keep-licences",
    setup(build) {
      build.initialOptions.metafile = true;
      build.onEnd(({ metafile }) => {
        const namesByText = new Map<string, string[]>();
        const bundled = Object.values(metafile?.outputs ?? {}).flatMap(({ inputs }) =>
          Object.keys(inputs).flatMap((path) => path.match(PACKAGE_FOLDER)?.[0] ?? []),
        );
        for (const folder of new Set(bundled.sort())) {
          const text = licenceOf(folder);
          const name = folder.replace(PACKAGE_FOLDER, "$1");
          namesByText.set(text, [...(namesByText.get(text) ?? []), name]);
        }
        if (namesByText.size === 0) return;
        const sections = [...namesByText].map(
          ([text, names]) => `${names.join("\n")}\n\n${text}\n`,
        );
        mkdirSync("dist", { recursive: true });
        writeFileSync(join("dist", file), sections.join(`\n${"=".repeat(80)}\n\n`));
      });
    },
  };
}
