import { expect, test } from "vitest";
import PAPERS from "../src/citing/first-release-papers.json";
import { cite } from "../src";
import { defineAlgorithms } from "../src/internal";

const ranking = defineAlgorithms(
  { name: "@twosided/ranking", version: "1.2.0" },
  { LambdaMART: { version: 3, papers: ["burges2010"] }, sorter: { version: 1, papers: [] } },
  PAPERS,
);
const study = defineAlgorithms(
  { name: "@twosided/study", version: "0.4.1" },
  { study: { version: 2, papers: ["mcfadden2000", "xu2022", "burges2010"] } },
  PAPERS,
);
const ranker = { provenance: ranking("LambdaMART", { trees: 5, seed: 7, threads: 2 }) };

test("a result is cited by its software and its paper", () => {
  expect(ranker.provenance.options).toEqual({ trees: 5 });
  expect(cite(ranker)).toEqual({
    sentence:
      "We used Twosided's LambdaMART (@twosided/ranking 1.2.0, algorithm version 3, seed 7; based on Burges 2010).",
    bibtex: `@misc{twosided-ranking-1.2.0,
  author = {{The Twosided contributors}},
  title = {{Twosided: @twosided/ranking}},
  howpublished = {Software, version 1.2.0},
  version = {1.2.0},
}

@techreport{burges2010,
  author = {Burges, Christopher J. C.},
  title = {{From RankNet to LambdaRank to LambdaMART: An Overview}},
  institution = {Microsoft Research},
  number = {MSR-TR-2010-82},
  year = {2010},
}
`,
  });
});

test("the algorithms beneath a result are named at any depth, and nothing is named twice", () => {
  const sorted = { provenance: ranking("sorter", {}, [ranker]) };
  const { sentence, bibtex } = cite({ provenance: study("study", {}, [sorted, null, sorted]) });
  expect(sentence).toBe(
    "We used Twosided's study (@twosided/study 0.4.1, algorithm version 2; based on McFadden and Train 2000, Xu et al. 2022, Burges 2010), " +
      "with sorter (@twosided/ranking 1.2.0, algorithm version 1) and LambdaMART (@twosided/ranking 1.2.0, algorithm version 3; based on Burges 2010).",
  );
  expect(bibtex.match(/(?<=^@\w+\{).*(?=,)/gm)).toEqual([
    "twosided-study-0.4.1",
    "twosided-ranking-1.2.0",
    "mcfadden2000",
    "xu2022",
    "burges2010",
  ]);
});

test("JSON, a bare provenance and any collection give the same citation", () => {
  const looped = { ranker, rows: new Float64Array(10) };
  Object.assign(looped, { looped });
  for (const form of [JSON.stringify(ranker), ranker.provenance, [ranker, ranker], looped])
    expect(cite(form)).toEqual(cite(ranker));
});

test("what cannot be cited is refused with its cause", () => {
  const altered = (changes) => () => cite({ provenance: { ...ranker.provenance, ...changes } });
  for (const value of [null, 1, [{ a: 1 }]]) expect(() => cite(value)).toThrow(/no "provenance"/);
  expect(() => cite(Promise.resolve(ranker))).toThrow(/Await/);
  expect(() => cite("results.json")).toThrow(/not JSON/);
  expect(altered({ version: "1}\\input{x" })).toThrow(/"provenance.version" is damaged/);
  expect(altered({ papers: ["constructor"] })).toThrow(/lacks the paper "constructor"/);
  const burges2010 = { ...PAPERS.burges2010, title: "}\\input{x" };
  expect(altered({ references: { burges2010 } })).toThrow(
    /references.burges2010.title" is damaged/,
  );
});

test("a result of the first release, which holds no references, is cited in the same words", () => {
  const provenance = study("study", {}, [ranker]);
  const old = JSON.stringify({ provenance: { ...provenance, references: undefined } });
  expect(cite(old)).toEqual(cite({ provenance }));
});

test("a paper that core-math has never seen travels with the results that rest on it", () => {
  const doe2030 = { type: "misc", author: "Doe, A.", title: "Search & Rank", doi: "10.1/a_b" };
  const later = defineAlgorithms(
    { name: "@twosided/later", version: "2.0.0" },
    { fit: { version: 1, papers: ["doe2030"] } },
    { doe2030 },
  );
  const provenance = study("study", {}, [{ provenance: later("fit", {}) }]);
  const { sentence, bibtex } = cite(JSON.stringify({ provenance }));
  expect(sentence).toContain("based on Doe n.d.");
  expect(bibtex).toContain("title = {{Search \\& Rank}},\n  doi = {10.1/a_b},");
});
