import { expect, it } from "vitest";
import { readSvmlight, readTable, readTrivago } from "../src";

function lines(titles, delimiter) {
  const rows = [["id", "title", "price"], ...titles.map((title, id) => [id, title, 9])];
  return Buffer.from(rows.map((row) => row.join(delimiter)).join("\n"));
}

it.each([
  [['"Heroes" (live)', "Low"]],
  [['"Heroes', "Low", 'Vinyl 12"']],
  [['"Heroes', 'Vinyl 12"']],
  [["Low", '"']],
  [['"Heroes', ...new Array(40_000).fill("Low"), 'Vinyl 12"']],
])("a TSV file keeps the quotes of its titles (%#)", async (titles) => {
  expect((await readTable(lines(titles, "\t"))).title).toEqual(titles);
});

it("a TSV file may quote its cells too", async () => {
  const { title } = await readTable(lines(['"a\tb"', '"c\nd"', '"""e"" f"', '"g" h'], "\t"));
  expect(title).toEqual(["a\tb", "c\nd", '"e" f', '"g" h']);
});

it.each([",", ";", "|"])("two stray quotes are refused between %s", async (delimiter) => {
  for (const between of [[], ["Low"], new Array(40_000).fill("Low")]) {
    await expect(
      readTable(lines(["Low", '"Heroes', ...between, 'Vinyl 12"'], delimiter)),
    ).rejects.toThrow("Line 3 has a stray quote");
  }
});

it.each([
  ["numbers are missing", 'A1,"Heroes,\nA2,Low,NA\nA3,Vinyl 12",14'],
  ["a row is ragged", '1,"Heroes,12\n2,Low,13,\n3,Vinyl 12",14'],
])("two stray quotes are refused where %s between them", async (_, rows) => {
  await expect(readTable(Buffer.from(`id,title,price\n${rows}\n4,Lodger,9\n`))).rejects.toThrow(
    "Line 2 has a stray quote",
  );
});

it("an address of two lines is no stray quote, nor is a space before a quote", async () => {
  const table = await readTable(
    Buffer.from('id, address\n1, "2 High St\nLeeds, UK"\n2, "a, ""b"""\n'),
  );
  expect(table.address).toEqual(["2 High St\nLeeds, UK", 'a, "b"']);
});

it("an address whose line ends in a comma is no row with a missing number", async () => {
  const table = await readTable(Buffer.from('id,address,price\n1,"2 High St,\nLeeds, UK",5\n'));
  expect(table.address).toEqual(["2 High St,\nLeeds, UK"]);
});

it("a last line needs no line break", async () => {
  const prices = [...new Array(20).fill(120), 99];
  expect([...(await readTable(Buffer.from(`price\n${prices.join("\n")}`))).price]).toEqual(prices);
  const ranking = prices.map((price) => `1 qid:1 1:${price}`).join("\n");
  expect([...(await readSvmlight(Buffer.from(ranking))).f1]).toEqual(prices);
});

it("trivago's last prices must be as many as their impressions", async () => {
  const text = [
    "user_id,session_id,timestamp,step,action_type,reference,impressions,prices",
    "u,s,15,1,clickout item,3,3|4,70|80",
    "u,s,16,2,clickout item,3,3|4,70",
  ].join("\n");
  await expect(readTrivago(Buffer.from(text))).rejects.toThrow("1 for 2 impressions");
});
