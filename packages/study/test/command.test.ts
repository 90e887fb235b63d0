import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readTable } from "@twosided/datasets";
import { formatTable } from "@twosided/report";
import { afterAll, beforeAll, expect, it } from "vitest";
import { parse } from "yaml";
import { draftConfig, loadMarketplace, simulateMarketplace } from "../dist/index.js";

const folder = mkdtempSync(join(tmpdir(), "twosided-command-"));
afterAll(() => rmSync(folder, { recursive: true }));
const read = (name) => readFileSync(join(folder, name), "utf8");

function twosided(...args) {
  const command = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
  return new Promise((resolve) => {
    execFile(process.execPath, [command, ...args], { cwd: folder }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

let shop;
beforeAll(async () => {
  shop = await simulateMarketplace({
    searches: 2000,
    categories: 1,
    months: 3,
    products: 5,
    threads: 1,
  });
  writeFileSync(join(folder, "log.csv"), formatTable(shop.log, { format: "csv" }));
});

it("goes from a log to tidy results: init, check, fit, evaluate and report", async () => {
  await twosided("init", "log.csv", "--out", "log.yaml");
  expect(parse(read("log.yaml")).columns).toEqual(shop.config.columns);
  expect((await twosided("init", "log.csv", "--out", "log.yaml")).stderr).toContain(
    "no file is ever replaced",
  );
  expect((await twosided("check", "log.csv", "--config", "log.yaml")).stdout).toContain(
    "are valid",
  );

  const limited = ["check", "log.csv", "--config", "log.yaml", "--market-limit", "2"];
  expect((await twosided(...limited)).stdout).toContain("10 prices in 2 markets");
  expect((await twosided(...limited, "--markets", "1")).stderr).toContain("cannot be used with");
  expect((await twosided(...limited, "--costs", "cogs")).stderr).toContain('"cogs" is missing');

  const fitting = ["fit", "log.csv", "--config", "log.yaml", "--levels", "none", "--draws", "100"];
  expect(await twosided(...fitting, "--format", "parquet")).toMatchObject({ code: 0 });
  const marketplace = await loadMarketplace(read("out/marketplace.json"));
  const costs = await readTable(join(folder, "out/product-costs.parquet"));
  expect(Array.from(costs.cost)).toEqual(marketplace.costs.map(({ cost }) => cost));
  const { covariance } = await readTable(join(folder, "out/covariance.parquet"));
  expect(Array.from(covariance)).toEqual(marketplace.demand.covariance.flat());

  expect(await twosided("evaluate", "out", "--pricing", "fixed")).toMatchObject({ code: 0 });
  writeFileSync(join(folder, "more.yaml"), "capped: { priceCap: 50 }\n");
  const second = await twosided("evaluate", "out", "more.yaml", "--pricing", "constant-cost");
  const { rows } = await marketplace.evaluate(
    { capped: { priceCap: 50 } },
    { pricing: ["constant-cost"] },
  );
  expect(JSON.parse(read("out/results.json")).welfare).toEqual(rows);
  expect((await readTable(join(folder, "out/welfare.csv"))).profit[1]).toBe(rows[1].profit);

  const [earlier] = readdirSync(join(folder, "out")).filter((name) => name.startsWith("earlier"));
  expect(second.stdout).toContain(earlier);
  expect(JSON.parse(read(`out/${earlier}/results.json`)).welfare[1].ranker).toBe("dearer");

  await twosided("report", "out", "--out", "paper", "--export", "latex");
  expect(read("paper/report.html")).toBe(read("out/report.html"));
  expect(read("paper/welfare-constant-cost.tex")).toContain("capped");

  const edited = read("log.yaml").replace("dearer: { commission: 0.2", "taxed: { tax: 0.1");
  writeFileSync(join(folder, "edited.yaml"), edited);
  expect((await twosided("evaluate", "out", "edited.yaml", "--pricing", "fixed")).stdout).toContain(
    "taxed",
  );
  writeFileSync(join(folder, "edited.yaml"), edited.replace("commission: 0.1", "commission: 0.15"));
  expect((await twosided("evaluate", "out", "edited.yaml")).stderr).toContain(
    '"commission" differs from the config that was fitted',
  );

  writeFileSync(join(folder, "wrong.yaml"), "capped: { priceCup: 50 }\n");
  expect(await twosided("evaluate", "out", "wrong.yaml")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Error: wrong.yaml: Policy "capped", key "priceCup"/),
  });
});

it("drafts roles from other spellings, and leaves open what it cannot tell", () => {
  const draft = draftConfig({
    "Query ID": [1, 1, 2, 2],
    itemId: ["a", "b", "a", "b"],
    position: [0, 1, 1, 0],
    price_eur: [3, 4, 3, 4],
    is_clicked: [1, 0, 0, 1],
    user_id: [7, 7, 8, 8],
    colour: ["red", "blue", "red", "blue"],
    mobile: [1, 1, 0, 0],
  });
  expect(parse(draft)).toMatchObject({
    columns: {
      search: "Query ID",
      product: "itemId",
      slot: "position",
      price: "price_eur",
      clicked: "is_clicked",
      purchased: null,
    },
    firstSlot: 0,
    categories: ["colour"],
    demand: { visible: ["colour"], priceShifters: ["mobile"] },
  });
  expect(draft).toContain("# Not used: [user_id]");
});
