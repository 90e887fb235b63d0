import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Sets tables in a plain article. Returns TeX's errors and overfull boxes, and the text that it printed. */
export function compileTables(tables) {
  const folder = mkdtempSync(join(tmpdir(), "twosided-latex-"));
  const run = (program, ...args) => {
    const { error, stdout } = spawnSync(program, args, { cwd: folder, encoding: "utf8" });
    if (error) throw error;
    return stdout;
  };
  try {
    const body = tables.map((table) => `\\noindent ${table}\n\\clearpage`).join("\n");
    const article = `\\documentclass{article}\n\\begin{document}\n${body}\n\\end{document}\n`;
    writeFileSync(join(folder, "tables.tex"), article);
    const log = run("pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "tables.tex");
    return {
      faults: log.match(/^(!|Overfull|.*Float too large).*/gm) ?? [],
      text: run("pdftotext", "-layout", "tables.pdf", "-").replace(/\s+/g, " "),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
