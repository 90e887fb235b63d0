import { expect, it } from "vitest";
import { readTrivago, readTrivagoItems } from "../src";

const bytes = (...lines) => new TextEncoder().encode(lines.join("\n"));
const header = "User ID,session_id,timestamp,step,action_type,reference,impressions";

it("keeps ids and lists as text, and fills the columns that a file may lack", async () => {
  const log = await readTrivago(
    bytes(header, "007,1e5,15,1,clickout item,3.0,3|4", "007,1e5,16,2,clickout item,,4"),
  );
  expect(log).toMatchObject({
    user_id: ["007", "007"],
    session_id: ["1e5", "1e5"],
    timestamp: Float64Array.of(15, 16),
    reference: ["3", null],
    impressions: ["3|4", "4"],
    prices: [null, null],
  });
});

it("names what is wrong with a file", async () => {
  await expect(readTrivago(bytes(header, "u,,15,1,a,3,"))).rejects.toThrow('"session_id", row 1');
  await expect(readTrivago(bytes(header, "u,s,noon,1,a,3,"))).rejects.toThrow('"timestamp", row 1');
  await expect(readTrivago(bytes("item_id,properties", "1,Pool"))).rejects.toThrow("is missing");
});

it("reads item properties, however many bars they hold", async () => {
  const items = await readTrivagoItems(
    bytes("item_id,properties", "1,Pool|Bar|Gym", "2,Spa|Bar|Gym", "3,"),
  );
  expect(items).toEqual({
    item_id: ["1", "2", "3"],
    properties: ["Pool|Bar|Gym", "Spa|Bar|Gym", null],
  });
});
