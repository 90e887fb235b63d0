export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]<>|&~$]/g, "\\$&").replace(/\s*[\r\n]\s*/g, " ");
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
      ...{ α: "alpha", β: "beta", γ: "gamma", δ: "delta", ε: "varepsilon", θ: "theta" },
      ...{ λ: "lambda", μ: "mu", π: "pi", ρ: "rho", σ: "sigma", Δ: "Delta", Σ: "Sigma" },
      ...{ "≤": "le", "≥": "ge", "≈": "approx", "∞": "infty" },
    }).map(([character, command]) => [character, `$\\${command}$`]),
  ),
  "−": "$-$",
  ...Object.fromEntries([..."&%$#_{}"].map((character) => [character, `\\${character}`])),
};

export function escapeLatex(text: string): string {
  return text
    .replace(/[^a-z\d\s]/gi, (character) => LATEX_COMMANDS[character] ?? character)
    .replace(/\s*[\r\n]\s*/g, " ");
}
