import fc from "fast-check";
import { expect, it } from "vitest";
import { SeenIds } from "../src/seen-ids";

it("ids are told apart as by a set of their spellings", () => {
  const id = fc.string({ unit: fc.constantFrom(..."0013 -"), minLength: 1, maxLength: 12 });
  const property = fc.property(fc.array(id, { maxLength: 300, size: "max" }), (ids) => {
    const seen = new SeenIds();
    const plain = new Set();
    expect(ids.map((one) => seen.add(one))).toEqual(
      ids.map((one) => plain.size < plain.add(one).size),
    );
    for (const one of ids) expect(seen.has(`${one}1`)).toBe(plain.has(`${one}1`));
  });
  fc.assert(property, { seed: 1 });
});

it("an id is remembered for a generation at least, in bounded room", () => {
  const seen = new SeenIds(undefined, 10);
  for (let i = 0; i < 100; i++) {
    seen.add(`${i}x`);
    expect(seen.add(`${Math.max(0, i - 9)}x`)).toBe(false);
  }
  expect(seen.save().flat().length).toBeLessThan(20);
});
