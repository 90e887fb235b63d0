/** With fewer earlier values than this, no pattern among them is evidence. */
const EVIDENCE = 10;

function decimalsOf(text: string): number | undefined {
  return /\d[.,](\d*)$/.exec(text)?.[1].length;
}

/** Whether every earlier value has the same measure, and the last a smaller one or none. */
function fallsShort(
  last: string,
  earlier: string[],
  measure: (text: string) => number | undefined,
): boolean {
  const usual = measure(earlier[0]);
  return (
    usual !== undefined &&
    (measure(last) ?? -1) < usual &&
    earlier.every((text) => measure(text) === usual)
  );
}

/** Whether the last word is new, and the start of one from a small vocabulary. */
function startsKnownWord(last: string, earlier: string[]): boolean {
  const words = earlier.flatMap((text) => text.split("|"));
  const vocabulary = new Set(words);
  const word = last.slice(last.lastIndexOf("|") + 1);
  return (
    2 * vocabulary.size <= words.length &&
    !vocabulary.has(word) &&
    !/^[\d.,]+$/.test(word) &&
    [...vocabulary].some((known) => known.startsWith(word))
  );
}

/**
 * Whether the value that ends a file without a line break looks cut short, beside those above it.
 * A cut that leaves a value like the others cannot be known.
 */
export function looksCut(last: string, earlier: string[]): boolean {
  if (earlier.length < EVIDENCE) return false;
  if (last === "") return !earlier.includes("");
  const filled = earlier.filter(Boolean);
  return (
    filled.length >= EVIDENCE &&
    (fallsShort(last, filled, ({ length }) => length) ||
      fallsShort(last, filled, decimalsOf) ||
      startsKnownWord(last, filled))
  );
}

/** What to tell the user of such a value. */
export function cutShort(last: string): string {
  return `the file ends without a line break, and "${last.slice(-40)}" looks cut short. If it is whole, add the line break`;
}
