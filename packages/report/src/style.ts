import type { TableRoom } from "./table/html";

/** A table's room on a phone of 390 px, and on a sheet of A4, which is less than on a desktop. */
export const ROOMS: Record<"narrow" | "wide", TableRoom> = {
  narrow: { width: 358, font: 12, gap: 8 },
  wide: { width: 700, font: 13, gap: 16 },
};

const { narrow, wide } = ROOMS;

export const STYLE = `
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: white; max-width: 54rem; margin: 1.5rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; line-height: 1.25; margin: 0; }
h2 { font-size: 1.2rem; margin: 2.4rem 0 0.6rem; border-bottom: 1px solid #ddd; }
h1 + section h2 { margin-top: 0.8rem; }
h1, h2, p, li, figcaption { overflow-wrap: anywhere; }
p { margin: 0.7em 0; }
a { color: #005a8c; }
.lead { font-size: 1.25rem; line-height: 1.35; font-weight: 600; }
pre { font-size: 0.8rem; white-space: pre-wrap; overflow-wrap: anywhere; background: #f4f6f8; padding: 0.7rem; }
nav ol { columns: 18rem; }
nav a { display: block; padding: 0.15rem 0; }
figure { margin: 1.4rem 0; overflow-x: auto; }
figcaption { font-size: 0.9rem; color: #555; margin-bottom: 0.4rem; }
svg { display: block; max-width: 100%; height: auto; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
table + table { margin-top: 0.8rem; }
th, td { padding: 0.2rem ${wide.gap / 2}px; text-align: left; vertical-align: top; white-space: pre-wrap; }
th { vertical-align: bottom; }
thead { border-bottom: 1.5px solid #222; }
tbody tr:nth-child(even) { background: #f4f6f8; }
tfoot { color: #8a3b00; }
.lead + figure { margin: 0.8rem 0; }
.number { text-align: right; }
.narrow { display: none; }
@media screen and (max-width: 730px) {
  body { font-size: 14px; line-height: 1.4; margin-top: 0.8rem; }
  h1 { font-size: 1.15rem; }
  h2, .lead { font-size: 1rem; }
  figcaption { font-size: 12px; }
  table { font-size: ${narrow.font}px; }
  th, td { padding-inline: ${narrow.gap / 2}px; }
  .wide { display: none; }
  .narrow { display: block; }
}
@media print {
  body { font-size: 14px; margin: 0; padding: 0; max-width: none; print-color-adjust: exact; }
  table { font-size: ${wide.font}px; }
  figure { overflow: visible; break-inside: avoid; }
  h2, figcaption { break-after: avoid; }
  tr { break-inside: avoid; }
  nav { break-after: page; }
}`;
