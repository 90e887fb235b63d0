import { mean, Random, standardDeviation, sum, takeRows } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import { estimateRankings } from "../../src/off-policy";
import { doublyRobust, meanOverQueries } from "../../src/off-policy/estimators";
import { readLog } from "../../src/off-policy/log";
import { loggedChances } from "../../src/off-policy/lottery";
import { offPolicySchema } from "../../src/off-policy/options";
import { readPolicy } from "../../src/off-policy/policy";
import { crossFitRewards } from "../../src/off-policy/reward-model";
import { weigh } from "../../src/off-policy/weights";
import { everyList, exactLog, logsOf, makeWorld, ROLES, trueValue } from "./world.js";

const LOGGING = {
  "random order": "random",
  "scores with noise": { scores: "old", noise: 0.8 },
  "some random lists": { scores: "coarse", randomShare: 0.3 },
};
const RANKINGS = {
  sorted: { scores: "fresh" },
  tied: { scores: "coarse" },
  noisy: { scores: "fresh", noise: 0.5 },
  bySlot: { scores: "fresh", noise: [0.3, 1], randomShare: 0.2 },
  pinned: { scores: "fresh", pinned: "pin" },
  shuffled: "random",
};

describe.each(["item-position", "cascade"])("over every possible list, by %s", (behaviour) => {
  const world = makeWorld({ kinds: 2, size: 4, slots: 3, behaviour });
  const options = { ...ROLES, behaviour, weight: "weight", draws: 2000 };
  // Only the chances of slots under a ranking with noise are drawn.
  const digits = (ranking) => (behaviour !== "cascade" && RANKINGS[ranking].noise ? 2 : 7);

  it.each(Object.entries(LOGGING))("weights give the true value, from %s", (_, logging) => {
    const estimators = ["inverse-propensity", "self-normalised"];
    const log = exactLog(world, logging);
    const { rows } = estimateRankings(log, RANKINGS, { ...options, logging, estimators });
    expect(rows).toHaveLength(36);
    for (const { ranking, reward, estimate, relativeChange } of rows) {
      const truth = trueValue(world, RANKINGS[ranking], reward);
      expect(estimate / truth).toBeCloseTo(1, digits(ranking));
      expect(relativeChange.estimate + 1).toBeCloseTo(
        estimate / trueValue(world, logging, reward),
        9,
      );
    }
  });

  it.each(Object.entries(LOGGING))(
    "so does doubly robust with a wrong model, from %s",
    (_, logging) => {
      const table = exactLog(world, logging);
      const settings = offPolicySchema.parse({ ...options, logging, rewards: ["clicked"] });
      const log = readLog(table, settings);
      const read = (policy, isLogging) =>
        readPolicy(policy, { log, settings, subject: "", isLogging });
      const model = { slotRate: table.slot.map((slot) => slot / 40), appeal: table.price };
      for (const policy of Object.values(RANKINGS)) {
        const [{ weights, modelled }] = weigh(
          log,
          read(logging, true),
          [read(policy)],
          [model],
          settings,
        );
        const values = doublyRobust(log, weights, log.rewards[0], model, modelled[0]);
        const { estimate } = meanOverQueries(log, values, 2);
        // The model's value rests on drawn lists in a cascade too, and this model is far off.
        const error = Math.abs(estimate / trueValue(world, policy, "clicked") - 1);
        expect(error).toBeLessThan(policy.noise ? 0.01 : 1e-7);
      }
    },
  );

  it("takes the chances of the logged rows in place of scores", () => {
    const logging = LOGGING["scores with noise"];
    const log = exactLog(world, logging);
    const chancesUnder = (policy) => {
      const lotteries = world.offers.map((offer) => everyList(offer, 3, policy));
      return log.slot.map((slot, row) => {
        const own = [0, 1, 2, 3].map((item) => row - (row % 4) + item);
        const fixed = behaviour === "cascade" ? own.filter((one) => log.slot[one] <= slot) : [row];
        const fits = (list) =>
          fixed.every((one) => list[log.slot[one] - 1]?.product === log.product[one]);
        return sum(
          lotteries[log.product[row] >> 2].map(({ list, chance }) => chance * +fits(list)),
        );
      });
    };
    const key = behaviour === "cascade" ? "prefixPropensity" : "propensity";
    const rankings = { sorted: RANKINGS.sorted, noisy: { [key]: chancesUnder(RANKINGS.noisy) } };
    const { rows } = estimateRankings(log, rankings, {
      ...options,
      logging: { [key]: chancesUnder(logging) },
    });
    expect(rows).toHaveLength(12);
    for (const { ranking, reward, estimate } of rows)
      expect(estimate).toBeCloseTo(trueValue(world, RANKINGS[ranking], reward), 9);
  });

  it("has honest errors over seeds, and the doubly robust one is the smaller", () => {
    const logging = LOGGING["scores with noise"];
    const draw = logsOf(world, logging);
    const settings = { ...ROLES, behaviour, logging, rewards: ["clicked"], product: "product" };
    const runs = Array.from(
      { length: 100 },
      (_, seed) => estimateRankings(draw(300, seed), { noisy: RANKINGS.noisy }, settings).rows,
    );
    const truth = trueValue(world, RANKINGS.noisy, "clicked");
    const spreads = [0, 1, 2].map((index) => {
      const rows = runs.map((run) => run[index]);
      expect(Math.abs(mean(rows.map((row) => row.estimate)) - truth)).toBeLessThan(
        0.35 * rows[0].stdError,
      );
      const [spread] = [(row) => row, (row) => row.relativeChange].map((part) => {
        const found = standardDeviation(rows.map((row) => part(row).estimate));
        // The spread of 100 runs is itself known to 7%.
        expect(Math.abs(mean(rows.map((row) => part(row).stdError)) / found - 1)).toBeLessThan(
          0.22,
        );
        return found;
      });
      return spread;
    });
    expect(spreads[2]).toBeLessThan(0.9 * spreads[0]);
  });
});

it("integrates the chances of slots in long lists, and of scores that lie far apart", () => {
  const diagonal = (scores, noise) =>
    loggedChances(Float64Array.from(scores), noise, scores.length).filter(
      (_, cell) => cell % (scores.length + 1) === 0,
    );
  for (const chance of diagonal(Array(60).fill(3), 1)) expect(60 * chance).toBeCloseTo(1, 5);
  const apart = diagonal([1000, 0, 0, -1000], 0.01);
  [1, 0.5, 0.5, 1].forEach((chance, item) => expect(apart[item]).toBeCloseTo(chance, 6));
});

describe("on a drawn log", () => {
  const world = makeWorld();
  const log = logsOf(world, "random")(1500, 1);
  const options = { ...ROLES, logging: "random", rewards: ["clicked"] };
  const sorted = { sorted: RANKINGS.sorted };

  it("measures overlap and a change from a baseline, whatever the order of rows", () => {
    const rankings = { ...sorted, same: "random" };
    const { rows, overlap, logged } = estimateRankings(log, rankings, {
      ...options,
      baseline: "same",
    });
    expect(rows.map(({ status }) => status)).toEqual(Array(6).fill("ok"));
    expect(overlap.same).toMatchObject({ effectiveSize: 1500, meanWeight: 1, overlap: 1 });
    expect(rows[1].estimate).toBeCloseTo(logged[0].estimate, 12);
    expect(rows[4].change.estimate).toBeCloseTo(rows[4].estimate - rows[5].estimate, 12);
    // One list in six has the sorted ranking's row in a given slot.
    expect(overlap.sorted.largestWeight).toBeCloseTo(6, 12);
    expect(overlap.sorted.overlap).toBeCloseTo(1 / 6, 1);
    expect(overlap.sorted.effectiveSize / 1500).toBeCloseTo(overlap.sorted.overlap, 12);
    const shuffled = takeRows(log, Random.fromSeed(1).shuffle([...log.slot.keys()]));
    expect(estimateRankings(shuffled, sorted, options).rows[2].estimate).toBeCloseTo(
      estimateRankings(log, sorted, options).rows[2].estimate,
      10,
    );
  });

  it("never lets a query's own rewards into its reward model", () => {
    const settings = offPolicySchema.parse({ ...options, product: "product" });
    const appealWith = (clicked) =>
      crossFitRewards(readLog({ ...log, clicked }, settings), [log.fresh], settings)[0].appeal;
    const before = appealWith(log.clicked);
    const after = appealWith(
      log.clicked.map((value, row) => (row < 6 && log.slot[row] ? 50 : value)),
    );
    expect(after.slice(0, 6)).toEqual(before.slice(0, 6));
    expect(mean(after.map((value, row) => +(value !== before[row])))).toBeCloseTo(0.8, 2);
  });

  it("flags thin slots, few rewards and a misstated logging policy", () => {
    const reason = (data, more) =>
      estimateRankings(data, sorted, { ...options, ...more }).rows[0].reason;
    expect(reason(log, { behaviour: "cascade" })).toMatch(/under 30 effective queries/);
    const rare = log.clicked.map((value, row) => (row < 200 ? value : 0));
    expect(reason({ ...log, clicked: rare })).toMatch(/too few for its interval/);
    expect(reason(logsOf(world, { scores: "fresh", noise: 1 })(1500, 1))).toMatch(
      /do not average 1/,
    );
  });

  it("refuses a ranking that a fixed order never shows", () => {
    const logging = { scores: "old" };
    const fixed = logsOf(world, logging)(200, 1);
    for (const behaviour of ["item-position", "cascade"]) {
      for (const stated of [
        logging,
        { [behaviour === "cascade" ? "prefixPropensity" : "propensity"]: "weight" },
      ]) {
        const settings = { ...options, behaviour, logging: stated };
        expect(() => estimateRankings(fixed, sorted, settings)).toThrow(/cannot judge "sorted"/);
        expect(estimateRankings(fixed, { logging }, settings).rows[0].change.estimate).toBe(0);
      }
    }
  });

  const changed = (name, value) => ({ [name]: log[name].map(value) });
  it.each([
    [{}, { logging: undefined }, /"logging" must be given|must be given/],
    [{}, { logging: { scores: "old" } }, /could not have put this row here/],
    [{}, { logging: { scores: "old", noize: 1 } }, /unknown option "noize"/],
    [{}, { logging: { scores: [1, 2] } }, /9000 rows, but "scores" has 2/],
    [{}, { logging: { propensity: "price" } }, /Column "price", row \d+: .* not a chance/],
    [{}, { logging: { propensity: "weight" }, behaviour: "cascade" }, /needs "prefixPropensity"/],
    [{}, { logging: { scores: "old", noise: [1, 2] } }, /needs the behaviour "cascade"/],
    [{}, { baseline: "today" }, /"today" is not among/],
    [{}, { weight: "price" }, /differs from row/],
    [changed("slot", (slot) => slot - 1), {}, /0 is not a whole number from 1/],
    [changed("slot", (slot) => Math.min(slot, 2)), {}, /has this slot twice/],
    [changed("clicked", () => 1), {}, /without a slot earned 1/],
    [changed("clicked", () => NaN), {}, /Column "clicked", row \d+: the value is missing/],
  ])("names the fault in bad input %#", (columns, more, message) => {
    expect(() => estimateRankings({ ...log, ...columns }, sorted, { ...options, ...more })).toThrow(
      message,
    );
  });
});
