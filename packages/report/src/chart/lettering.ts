// Plot's own legend is HTML, and its labels do not wrap. These are part of the SVG, so that it stands alone.
import { escapeHtml } from "../escape";
import { emsOf, SANS_FACTOR, wrapText } from "../text-width";

export const FONT_SIZE = 12;
export const LINE_HEIGHT = 16;
const EDGE = 4;

/** Some lines of text, which can be drawn at any height. */
export interface Lettering {
  height: number;
  draw: (top: number) => string;
}

export function pixelsOf(text: string): number {
  return SANS_FACTOR * FONT_SIZE * emsOf(text);
}

export function wrapTo(text: string, pixels: number): string[] {
  return wrapText(text, pixels / FONT_SIZE);
}

function textAt(x: number, top: number, line: number, anchor: string, markup: string): string {
  return `<text x="${x}" y="${top + LINE_HEIGHT * line + FONT_SIZE}" text-anchor="${anchor}">${markup}</text>`;
}

/** @param centre where to centre the lines, as far as they fit; by default they start at the left */
export function paragraph(text: string | undefined, width: number, centre?: number): Lettering {
  const lines = text ? wrapTo(text, width - 2 * EDGE) : [];
  const draw = (top: number): string[] =>
    lines.map((line, i) => {
      // The space keeps the words apart when the text is copied or searched.
      const markup = escapeHtml(line) + (i < lines.length - 1 ? " " : "");
      if (centre === undefined) return textAt(EDGE, top, i, "start", markup);
      return textAt(Math.min(centre, width - EDGE - pixelsOf(line) / 2), top, i, "middle", markup);
    });
  return {
    height: lines.length > 0 ? LINE_HEIGHT * lines.length + EDGE : 0,
    draw: (top) => draw(top).join(""),
  };
}

export function legend(names: string[], colors: string[], width: number): Lettering {
  const swatch = 16;
  let left = EDGE;
  let line = 0;
  const pieces = names.flatMap((name, index) => {
    const length = pixelsOf(name) + swatch;
    if (left > EDGE && left + length > width) [left, line] = [EDGE, line + 1];
    const own = wrapTo(name, width - swatch - 2 * EDGE).map((text, i) => ({
      left: left + (i > 0 ? swatch : 0),
      line: line + i,
      markup: `${i > 0 ? "" : `<tspan fill="${colors[index]}">■</tspan>`} ${escapeHtml(text)}`,
    }));
    [left, line] = [left + length + swatch, line + own.length - 1];
    return own;
  });
  return {
    height: names.length > 0 ? LINE_HEIGHT * (line + 1) + EDGE : 0,
    draw: (top) =>
      pieces.map((piece) => textAt(piece.left, top, piece.line, "start", piece.markup)).join(""),
  };
}

export function stack(...parts: Lettering[]): Lettering {
  const heightOf = (some: Lettering[]): number => some.reduce((sum, { height }) => sum + height, 0);
  return {
    height: heightOf(parts),
    draw: (top) => parts.map((part, i) => part.draw(top + heightOf(parts.slice(0, i)))).join(""),
  };
}
