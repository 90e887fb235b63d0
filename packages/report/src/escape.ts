/** What XML forbids, LaTeX stops at, or a terminal obeys. Tabs and line breaks are fine in all. */
const UNPRINTABLE = /(?![\t\n\r])[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]/gu;

/** Spells each control character, as U+001B, so that two names that differ in one stay apart. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    const code = (character.codePointAt(0) as number).toString(16).toUpperCase();
    return `U+${code.padStart(4, "0")}`;
  });
}

/** Printable text for a cell of a table, which tabs and line breaks would break up. */
export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, (gap) => (/[\t\n\r\u2028\u2029]/.test(gap) ? " " : gap));
}

export function escapeHtml(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function escapeMarkdown(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]<>|&~$]/g, "\\$&");
}

const LATEX_COMMANDS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "^": "\\textasciicircum{}",
  "~": "\\textasciitilde{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  // At the start of a row, these would be read as part of the line break before them.
  "[": "{[}",
  "*": "{*}",
  // pdfLaTeX knows accented letters, but not these.
  ...Object.fromEntries(
    Object.entries({
      α: "alpha",
      β: "beta",
      γ: "gamma",
      δ: "delta",
      ε: "varepsilon",
      θ: "theta",
      λ: "lambda",
      μ: "mu",
      π: "pi",
      ρ: "rho",
      σ: "sigma",
      ω: "omega",
      χ: "chi",
      Δ: "Delta",
      Σ: "Sigma",
      "≤": "le",
      "≥": "ge",
      "≈": "approx",
      "∞": "infty",
    }).map(([character, command]) => [character, `$\\${command}$`]),
  ),
  "−": "$-$",
  "†": "$^\\dagger$",
  "±": "$\\pm$",
  "²": "$^2$",
  ...Object.fromEntries([..."&%$#_{}"].map((character) => [character, `\\${character}`])),
};

/** Marks of direction and of word breaks, which print nothing, and at which pdfLaTeX stops. */
const INVISIBLE = /[\u200b\u2060\p{Bidi_Control}]/gu;

export function escapeLatex(text: string): string {
  return oneLine(text)
    .replace(INVISIBLE, "")
    .replace(/[^a-z\d\s]/gi, (character) => LATEX_COMMANDS[character] ?? character);
}
