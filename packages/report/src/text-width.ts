import { printable } from "./escape";

/** A longer word may be broken anywhere, so that one name cannot widen a whole table. */
export const LONGEST_WORD = 16;

const EMS: [RegExp, number][] = [
  [/[ijl.,:;'!|]/, 0.29],
  [/[ frt()[\]/-]/, 0.4],
  [/\d/, 0.51],
  [/[a-vx-z†]/, 0.56],
];

/** About the width of a text in Computer Modern, in ems. It errs on the wide side. */
export function emsOf(text: string): number {
  let width = 0;
  for (const character of printable(text)) {
    if (/[mwMW%@&—]|[^\0-⹿]/u.test(character)) width += /[mw%]/.test(character) ? 0.84 : 1.03;
    else width += EMS.find(([pattern]) => pattern.test(character))?.[1] ?? 0.79;
  }
  return width;
}

function wordsOf(text: string): string[] {
  return printable(text).match(new RegExp(`\\S{1,${LONGEST_WORD}}`, "gu")) ?? [];
}

/** The width of a text that is wrapped wherever it can be. */
export function narrowestEms(text: string): number {
  const indent = text.startsWith(" ") ? 1 : 0;
  return indent + wordsOf(text).reduce((widest, word) => Math.max(widest, emsOf(word)), 0);
}

/** The widest common screen font, DejaVu Sans, against Computer Modern. */
export const SANS_FACTOR = 1.2;

/** Breaks a text into lines that are at most `ems` wide in a screen font. "ε = 1" counts as one word. */
export function wrapText(text: string, ems: number): string[] {
  const fits = (line: string): boolean => SANS_FACTOR * emsOf(line) <= ems;
  const lines = [""];
  for (const word of printable(text).match(/\S+(?: = \S+)?/g) ?? []) {
    const pieces = fits(word) ? [word] : [...word];
    pieces.forEach((piece, i) => {
      const line = lines[lines.length - 1];
      const longer = line + (line && i === 0 ? " " : "") + piece;
      if (!line || fits(longer)) lines[lines.length - 1] = longer;
      else lines.push(piece);
    });
  }
  return lines;
}
