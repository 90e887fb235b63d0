import { once } from "node:events";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Learner } from "../src/learner";
import { shopServer } from "../src/server";

const settings = { visitors: 5000, epsilon: 1 };
let folder, learner, servers;

beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), "shop-test-"));
  learner = new Learner(folder, settings);
  await learner.publish();
  servers = [1, 2].map(() => shopServer(folder).listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
});

afterEach(() => {
  for (const server of servers) server.close().closeAllConnections();
  rmSync(folder, { recursive: true });
});

const send = (server, path, body) =>
  fetch(`http://127.0.0.1:${servers[server].address().port}${path}`, { method: "POST", body });
const post = async (server, path, body) => (await send(server, path, JSON.stringify(body))).json();

/** She gets her page from one server, and buys a pass and the top product through the other. */
async function buy(customer, copies = 1) {
  const { list, pass } = await post(0, "/visits", { customer, isBusiness: true, region: 1 });
  for (let copy = 1; copy <= copies; copy++) {
    await post(copy % 2, "/passes", { id: pass.id });
    await post(copy % 2, "/baskets", { ...list, viewed: 2, purchased: [list.ranking[0]] });
  }
}

function resume() {
  const resumed = new Learner(folder, settings);
  while (resumed.read());
  return resumed.status;
}

it("a reload at the other server gets the same price, and only goods in stock", async () => {
  const visit = { customer: "her", isBusiness: false, region: 2 };
  const pages = [await post(0, "/visits", visit), await post(1, "/visits", visit)];
  expect(pages[1].pass.price).toBe(pages[0].pass.price);
  expect(pages[1].list.id).not.toBe(pages[0].list.id);
  expect(pages[0].list.ranking.map((product) => product % 5 === 2)).toEqual(Array(12).fill(false));
});

it("a learner that dies with unsaved work counts each outcome once, from any point of the log", async () => {
  await buy("saved");
  learner.read();
  await learner.publish();
  await buy("read and not saved", 2);
  learner.read();
  await buy("not read");
  const counted = { quotes: 3, baskets: 3, goods: 3, passes: 3, refused: 0 };
  expect(resume()).toMatchObject({ ...counted, repeats: 2 });

  const path = join(folder, "learner.json");
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), offset: 0 }));
  expect(resume()).toMatchObject({ ...counted, repeats: 4 });
});

it("an entry that was cut short, or is impossible, is reported and spoils no other", async () => {
  const warn = vi.spyOn(console, "error").mockImplementation(() => {});
  appendFileSync(join(folder, "log.jsonl"), '\n{"kind":"basket","bas');
  expect(resume().refused).toBe(0);
  await post(0, "/baskets", { id: "x", ranking: [1], viewed: 1, purchased: [2] });
  await buy("next");
  expect(resume()).toMatchObject({ baskets: 1, passes: 1, refused: 2 });
  expect(warn).toHaveBeenCalledTimes(2);
  warn.mockRestore();
});

it("a server refuses a bad request, and logs nothing", async () => {
  const requests = [
    ["/visits", '{"customer":"a","isBusiness":true,"region":3}'],
    ["/baskets", "{"],
    ["/passes", " ".repeat(20_000)],
    ["/other", "{}"],
  ];
  const answers = await Promise.all(requests.map((request) => send(0, ...request)));
  expect(answers.map(({ status }) => status)).toEqual([400, 400, 413, 404]);
  expect(resume().offset).toBe(0);
});
