import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Random } from "@twosided/core-math";
import { toParquet } from "@twosided/datasets";
import { afterAll, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { checkMarketplace } from "../src/check";
import { draftConfig } from "../src/command/draft";
import { parseYaml } from "../src/config/parse-yaml";
import { readConfig } from "../src/config/read-config";
import { loadData } from "../src/log/data";
import { featureColumns } from "../src/log/log";

const folder = mkdtempSync(join(tmpdir(), "twosided-log-"));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

const columns = {
  search: "s",
  product: "p",
  slot: "r",
  price: "price",
  clicked: "c",
  purchased: "b",
  market: "m",
};
const cents = (value) => Math.round(100 * value) / 100;

/** Two markets of six products, four of them in each list. `more` gives a row's other cells. */
function shop(more = () => ({}), { spread = 0.3, seed = 1 } = {}) {
  const random = Random.fromSeed(seed, "shop");
  const products = Array.from({ length: 12 }, (_, p) => ({
    p,
    list: cents(20 + 60 * random.uniform()),
    pages: 100 + random.integer(500),
  }));
  return Array.from({ length: 80 }, (_, s) => {
    const shown = random.shuffle(products.filter(({ p }) => p % 2 === s % 2)).slice(0, 4);
    const rows = shown.map((product, i) => ({
      s,
      ...product,
      r: i + 1,
      price: cents(product.list * (1 - spread * random.uniform())),
      c: +(s % 4 > 0 && i <= s % 3),
      b: +(s % 4 === 1 && i === s % 3),
      m: "AB"[s % 2],
    }));
    return rows.map((row) => ({ ...row, ...more(row, rows, random) }));
  }).flat();
}

const asCsv = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n");
const check = (log, config = {}) => checkMarketplace(log, { config: { columns, ...config } });
const load = async (log, config = {}) =>
  loadData(log, { config: await readConfig({ columns, ...config }) });
const distinct = (column) => [...new Set(Array.from(column))].sort();

describe("labels", () => {
  const SPELLINGS = ["1.1", "1.10", "1.100", "2.50", "007", "7"];
  const rows = shop(({ s, p }) => ({
    s: `${Math.floor(s / 2)}.${s % 2 ? "10" : "1"}`,
    p: SPELLINGS[p >> 1],
    m: s % 2 ? "NA" : "None",
    v: p < 6 ? "3.10" : "3.20",
    k: p % 3 ? "1.50" : "2.50",
    g: s % 3 ? "0.10" : "0.20",
  }));
  const config = {
    columns: { ...columns, seller: "v" },
    categories: ["k"],
    groups: ["g"],
    demand: { visible: ["k"] },
    features: { first: "p == 1.10", double: "2 * k" },
    levels: { features: ["first", "double", "p"] },
  };

  it.each([
    ["log.csv", asCsv],
    ["log.jsonl", (all) => all.map((row) => JSON.stringify(row)).join("\n")],
    ["log.parquet", toParquet],
  ])("keep their spelling in %s, also where they serve as numbers", async (name, write) => {
    const { log, all } = await load(saved(name, await write(rows)), config);
    expect(all).toHaveLength(80);
    for (const column of ["p", "m", "v", "k", "g"])
      expect(log.source[column]).toEqual(rows.map((row) => row[column]));
    expect(log.design.demand.visible.map((term) => term.name)).toEqual(["k=2.50"]);
    const { first, double, p } = featureColumns(log, log.design.levels.features);
    expect([...first]).toEqual(rows.map((row) => +(row.p === "1.10")));
    expect(distinct(double)).toEqual([3, 5]);
    expect(p).toEqual(Float64Array.from(rows, (row) => +row.p));
  });

  it("keep it in a config", async () => {
    expect(
      parseYaml("1.10: { merge: [[007, 7], [1e3, true]], pin: { products: [1.10], slot: 1.0 } }"),
    ).toEqual({
      "1.10": {
        merge: [
          ["007", 7],
          ["1e3", "true"],
        ],
        pin: { products: ["1.10"], slot: 1 },
      },
    });
    expect(() => parseYaml("a: { b: 1, b: 2 }")).toThrow('The key "b" is not unique');
    const removing = (id) =>
      checkMarketplace(saved("ids.csv", asCsv(rows)), {
        config: saved(
          "ids.yaml",
          `columns: ${JSON.stringify(columns)}\npolicies: { cut: { remove: { products: [${id}] } } }`,
        ),
      });
    await removing("2.50");
    await expect(removing("2.5")).rejects.toThrow(/2.5 is none of the log's products.*"2.50"/);
  });

  it("are found by a whole number where pandas has added .0", async () => {
    const log = shop(({ s, p }) => ({ p: `${p}.0`, m: `${s % 2}.0` }));
    const policy = { merge: [0, 2], pin: { products: [4], slot: 1 }, remove: { where: "p == 6" } };
    const { steps } = await checkMarketplace(log, {
      config: { columns, policies: { policy } },
      markets: [0],
    });
    expect(steps.at(-1).notes).toEqual(["6 prices in one market."]);
  });

  it("are refused where they differ by case alone, unless they are codes", async () => {
    await expect(load(shop(({ s }) => (s === 0 ? { m: "a" } : {})))).rejects.toThrow(
      'has both "A" and "a"',
    );
    const selling = (names) =>
      load(
        shop(({ p }) => ({ v: names[p % 2] })),
        { columns: { ...columns, seller: "v" } },
      );
    await expect(selling(["Acme", "ACME"])).rejects.toThrow("may be one seller");
    expect(distinct((await selling(["aB3", "Ab3"])).log.seller)).toEqual(["Ab3", "aB3"]);
  });
});

it.each([
  [["f", "t"], "20240113"],
  [["N", "Y"], "13jan2024"],
  [["no", "yes"], "1705104000"],
])("reads flags as %j and dates as %s", async (words, d) => {
  const rows = shop(({ s, c, b }) => ({ c: words[c], b: words[b], member: words[s % 2], d }));
  const { log } = await load(saved("flags.csv", asCsv(rows)), {
    columns: { ...columns, date: "d" },
    features: { isMember: `member == "${words[1]}"` },
    levels: { query: ["member", "isMember"] },
  });
  expect([...log.clicked]).toEqual(shop().map(({ c }) => c));
  expect(distinct(log.source.d)).toEqual([Date.UTC(2024, 0, 13) / 864e5]);
  for (const values of Object.values(featureColumns(log, log.design.levels.query)))
    expect([...values]).toEqual(rows.map(({ s }) => s % 2));
});

describe("a column that is computed from the price", () => {
  const withColumn = (valueOf, shape, config) =>
    load(
      shop((...given) => ({ x: valueOf(...given) }), shape),
      { levels: { features: ["x"] }, ...config },
    );
  const prices = (rows) => rows.map(({ price }) => price);

  it.each([
    ["a log", ({ price }) => Math.log(price)],
    ["another currency, rounded", ({ price }) => cents(1.17 * price)],
    ["a price a page", ({ price, pages }) => price / pages],
    ["a saving on a list price", ({ price, list }) => cents(list + 5 + list / 7 - price)],
  ])("is refused if it is %s, even where prices never change", async (name, valueOf) => {
    await expect(withColumn(valueOf)).rejects.toThrow('"x" seems to be computed from the price');
    await expect(withColumn(valueOf, { spread: 0 })).rejects.toThrow("computed from the price");
  });

  it.each([
    ["a discount in whole percent", ({ price, list }) => Math.round(100 * (1 - price / list))],
    ["a discount on a price that the log lacks", ({ price, p }) => cents(1 - price / (90 + p * p))],
    ["a rank by price", ({ price }, rows) => prices(rows).filter((other) => other < price).length],
    ["a flag for the cheapest", ({ price }, rows) => +(price === Math.min(...prices(rows)))],
    ["a gap to the dearest", ({ price }, rows) => Math.max(...prices(rows)) - price],
    ["a threshold", ({ price }) => (price < 45 ? "yes" : "no")],
  ])("is refused if it is %s", async (_, valueOf) => {
    await expect(withColumn(valueOf)).rejects.toThrow("computed from the price");
  });

  it("is refused as a band, and in a policy", async () => {
    const band = ({ price }) => (price < 35 ? "low" : price < 50 ? "middle" : "high");
    await expect(withColumn(band, {}, { categories: ["x"] })).rejects.toThrow("from the price");
    const log = shop(({ price, list }) => ({ off: 1 - price / list }));
    await expect(check(log, { policies: { deals: { score: "off" } } })).rejects.toThrow(
      /Policy "deals".*"off" seems/,
    );
  });

  it("is not seen in columns that only go with the price", async () => {
    for (let seed = 0; seed < 10; seed++) {
      const log = shop(
        ({ p, list, price, pages }, _, random) => {
          const promoted = +(random.uniform() < 0.3);
          const shown = cents(promoted ? 0.6 * price : price);
          return {
            price: shown,
            promoted,
            perPage: shown / pages,
            off: 1 - shown / list,
            rival: cents(shown * (1 + 0.1 * random.uniform())),
            stars: 1 + (p % 5),
            premium: +(list > 50),
          };
        },
        { seed },
      );
      const features = ["list", "pages", "promoted", "rival", "stars", "premium"];
      await expect(load(log, { levels: { features } })).resolves.toHaveProperty("log");
    }
  });

  it("is told by its name where prices are fixed tiers", async () => {
    const log = shop(({ p }) => ({
      price: 9 + p,
      pages: 100 + 40 * p,
      discount: 1 - (9 + p) / 30,
    }));
    await expect(load(log, { levels: { features: ["pages"] } })).resolves.toHaveProperty("log");
    await expect(load(log, { levels: { features: ["discount"] } })).rejects.toThrow(
      "from the price",
    );
  });

  it("is taken on the config's word, or as an instrument", async () => {
    for (const config of [{ notFromPrice: ["x"] }, { demand: { instruments: ["x"] } }])
      await expect(withColumn(({ price }) => price / 2, {}, config)).resolves.toHaveProperty("log");
  });
});

describe("a comparison with a value that never occurs", () => {
  const log = shop(({ p }) => ({ k: p < 4 ? "paper" : "hard", stars: 1 + (p % 3) }));
  const using = (x) =>
    check(log, { features: { y: x, x: "y + stars" }, demand: { visible: ["x"] } });

  it.each(['k == "Paper"', '"Paper" != k', 'k == "Paper" || k == "hard"', 'k == "Paper" ? 1 : 2'])(
    "is refused in %s",
    async (formula) => {
      await expect(using(formula)).rejects.toThrow(
        /"k" with "Paper", which never occurs. The values are: "(hard|paper)"/,
      );
    },
  );

  it("is refused for an id, and reported for a number", async () => {
    await expect(using("p == 99")).rejects.toThrow("never occurs");
    expect((await using("(stars == 5) + (stars > -1) + (stars == 2)")).data.notes.sort()).toEqual([
      'In the feature "x", the comparison with -1 is always true in this log.',
      'In the feature "x", the comparison with 5 is never true in this log.',
    ]);
    expect((await using('k == "paper"')).data.notes).toBeUndefined();
  });

  it.each([{ score: 'stars + (k == "soft")' }, { boost: { value: 1, where: "stars != 7" } }])(
    "is refused in the policy %j",
    async (mine) => {
      await expect(check(log, { policies: { mine } })).rejects.toThrow(
        /Policy "mine".*never occurs/,
      );
    },
  );
});

it("refuses a chain of formulas that is too long or too deep, and computes one at the limit", async () => {
  const chain = (length, step = "+ 1") =>
    Object.fromEntries(
      Array.from({ length }, (_, i) => [`f${i}`, `${i ? `f${i - 1}` : "pages"} ${step}`]),
    );
  await expect(check(shop(), { features: chain(20_000) })).rejects.toThrow("at most 1000 features");
  await expect(check(shop(), { features: chain(3, "+1".repeat(500)) })).rejects.toThrow(
    "operations deep",
  );
  const { log } = await load(shop(), { features: chain(1000), demand: { visible: ["f999"] } });
  expect(featureColumns(log, log.design.demand.visible).f999[0]).toBe(shop()[0].pages + 1000);
});

it("drafts a config that passes the check, from values where names say nothing", async () => {
  const rows = shop(({ s, p, c, b, price, list }) => ({
    c: "NY"[c],
    b: "NY"[b],
    d: `${13 + (s % 9)}jan2024`,
    member: s % 3 ? "t" : "f",
    version: p < 4 ? "1.1" : "1.10",
    discount: 1 - price / list,
  }));
  const table = Object.fromEntries(
    Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]),
  );
  const draft = draftConfig(table);
  expect(parse(draft)).toMatchObject({
    columns: { ...columns, date: "d" },
    categories: ["version"],
    demand: { visible: ["list", "pages", "version"], priceShifters: ["member"] },
  });
  expect(draft).toContain("computed from the price: [discount]");
  await checkMarketplace(table, { config: parse(draft) });
});
