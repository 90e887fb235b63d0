import { z } from "zod";

/** A BibTeX entry, in plain text. Authors are written "Family, Given", and joined by " and ". */
export interface Reference {
  type: string;
  author: string;
  title: string;
  year?: number;
  [field: string]: string | number | undefined;
}

/** Papers by their BibTeX keys. A key stands for the same paper in every package and release. */
export type Bibliography = Record<string, Reference>;

// Entries go from a saved file into BibTeX, so they may hold nothing that TeX would run.
const word = z.string().regex(/^[A-Za-z][\w-]*$/);
const text = z.string().regex(/^[^\\{}^]*$/);

const required = z.looseObject({ type: word, author: text, title: text });

// A record keeps the order of an entry's fields, which an object's schema would change.
export const bibliographySchema = z.record(
  word,
  z
    .record(word, z.union([text, z.number()]))
    .refine((entry) => required.safeParse(entry).success, "expected a type, an author and a title"),
) as z.ZodType as z.ZodType<Bibliography>;

export function formatEntry(key: string, { type, ...fields }: Reference): string {
  const lines = Object.entries(fields).map(([field, value]) => {
    const isLink = field === "url" || field === "doi";
    const escaped = isLink ? value : String(value).replace(/[&%#_$]/g, "\\$&");
    // The inner braces keep a style from changing the title's capitals.
    return `  ${field} = {${field === "title" ? `{${escaped}}` : escaped}},\n`;
  });
  return `@${type}{${key},\n${lines.join("")}}\n`;
}
