import { Random } from "@twosided/core-math";
import { expect, it } from "vitest";
import { formatTable } from "../src";
import { compileTables } from "./latex.js";

const latex = (rows, options = {}) => formatTable(rows, { format: "latex", ...options });

it("notices a table that is too wide", () => {
  const wide = `\\begin{tabular}{l}${"word ".repeat(40)}\\end{tabular}`;
  expect(compileTables([wide]).faults).toEqual([expect.stringContaining("Overfull")]);
});

it("fits tables of any shape on an article's page, and loses no number", () => {
  const random = Random.fromSeed(1);
  const words = [
    "Personalised",
    "of",
    "WWW",
    "Δ",
    "50% & up",
    "[a]",
    "x_1",
    "room-nights",
    "M".repeat(45),
  ];
  const text = (most) =>
    Array.from(
      { length: 1 + random.integer(most) },
      () => words[random.integer(words.length)],
    ).join(" ");
  let next = 100_000;
  const tables = Array.from({ length: 40 }, (_, i) => {
    const keys = Array.from({ length: 1 + random.integer(14) }, (_, k) => `c${k}`);
    const rows = Array.from({ length: i % 10 === 0 ? 120 : 4 }, () => ({
      name: text(6),
      status: random.integer(2) ? "ok" : "weak",
      ...Object.fromEntries(keys.map((key) => [key, -next++])),
    }));
    const columns = ["name", ...keys.map((key) => ({ key, label: text(3) }))];
    return latex(rows, { columns, caption: i % 2 ? text(30) : undefined });
  });
  const { faults, text: printed } = compileTables(tables);
  expect(faults).toEqual([]);
  expect(new Set(printed.match(/1\d\d,\d{3}/g)).size).toBe(next - 100_000);
});

it("keeps its caption and its note, inside a float of the user's", () => {
  const table = latex([{ gain: 1.5, status: "weak" }], {
    columns: ["gain"],
    caption: "Gains, in 5% steps",
  });
  const { faults, text } = compileTables([`\\begin{table}${table}\\caption{Mine}\\end{table}`]);
  expect(faults).toEqual([]);
  expect(text).toMatch(/Gains, in 5% steps gain 1.5 ?† .*Weak: .*Table 1: Mine/);
});
