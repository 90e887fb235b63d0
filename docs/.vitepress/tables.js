/** In pixels: a generous character of a table's text, and a cell's padding and border. */
const CHARACTER = 8.6;
const CELL = 22;
/** Prose in a column of fewer characters than this is hard to read. */
const PROSE = 18;

const TEX_MARKUP = /\\[a-z]+|[{}^_\s]/gi;

/** A cell's text, with a letter for each symbol of its maths, which does not wrap. */
function textOf({ children }) {
  const symbols = (tex) => tex.replace(TEX_MARKUP, (markup) => (markup.length > 1 ? "x" : ""));
  return children
    .map(({ type, content }) => (type === "math_inline" ? symbols(content) : content))
    .join("");
}

function leastCharacters(text, isHeader) {
  const longestWord = Math.max(...text.split(/\s/).map((word) => word.length));
  return isHeader ? longestWord : Math.max(longestWord, Math.min(PROSE, text.length / 3));
}

/** Labels each cell with its column's header, and returns the width that the table needs. */
function labelCells(tokens) {
  const columns = [];
  let column = 0;
  tokens.forEach((token, index) => {
    if (token.type === "tr_open") column = 0;
    if (token.type !== "th_open" && token.type !== "td_open") return;
    const text = textOf(tokens[index + 1]);
    const isHeader = token.type === "th_open";
    const own = (columns[column++] ??= { label: text, characters: 0 });
    own.characters = Math.max(own.characters, leastCharacters(text, isHeader));
    if (!isHeader && own.label) token.attrSet("data-label", own.label);
  });
  return columns.reduce((width, { characters }) => width + characters * CHARACTER + CELL, 0);
}

/** A markdown-it plugin. Where a table would not fit, the theme's CSS stacks its labelled cells. */
export function stackingTables(markdown) {
  markdown.core.ruler.push("stacking-tables", ({ tokens }) => {
    tokens.forEach((token, start) => {
      if (token.type !== "table_open") return;
      const end = tokens.findIndex(({ type }, index) => index > start && type === "table_close");
      token.meta = { width: Math.ceil(labelCells(tokens.slice(start, end))) };
    });
  });
  markdown.renderer.rules.table_open = (tokens, index) =>
    `<div class="table-frame" style="--needs: ${tokens[index].meta.width}px"><table>\n`;
  markdown.renderer.rules.table_close = () => "</table></div>\n";
}
