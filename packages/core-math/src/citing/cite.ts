import { TwosidedError } from "../errors";
// Results of the first release name their papers by key alone. No entry is ever added here.
import FIRST_RELEASE_PAPERS from "./first-release-papers.json";
import { distinctMethods, provenanceSchema, type Method, type Provenance } from "./provenance";
import { formatEntry, type Reference } from "./references";

/** How to credit a result. */
export interface Citation {
  /** An entry for each package at its version, then one for each paper. Save it as UTF-8. */
  bibtex: string;
  /** Plain text for a methods section, which names each algorithm, its version and its sources. */
  sentence: string;
}

function refuse(cause: string): TwosidedError {
  return new TwosidedError("invalid-data", `cite: ${cause}.`);
}

function readRun(provenance: unknown): Provenance {
  const parsed = provenanceSchema.safeParse(provenance);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw refuse(`"${["provenance", ...path].join(".")}" is damaged: ${message}`);
}

/** The outermost results within `root`. A set also visits what is added to it meanwhile. */
function findRuns(root: unknown): Provenance[] {
  const runs = [];
  const values = new Set([root]);
  for (const value of values) {
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) continue;
    if ("provenance" in value) runs.push(readRun(value.provenance));
    else if ("algorithmVersion" in value) runs.push(readRun(value));
    else for (const part of Object.values(value)) if (typeof part === "object") values.add(part);
  }
  return runs;
}

type PaperOf = (key: string) => Reference;

function papersOf(runs: Provenance[]): PaperOf {
  const bibliographies = [FIRST_RELEASE_PAPERS, ...runs.map(({ references = {} }) => references)];
  const papers = new Map(bibliographies.flatMap((entries) => Object.entries<Reference>(entries)));
  return (key) => {
    const paper = papers.get(key);
    if (paper) return paper;
    throw refuse(`"provenance.references" is damaged: it lacks the paper "${key}"`);
  };
}

function listOf(items: string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

function authorsAndYear({ author, year }: Reference): string {
  const names = author.split(" and ").map((name) => name.split(",")[0]);
  return `${names.length > 2 ? `${names[0]} et al.` : listOf(names)} ${year ?? "n.d."}`;
}

function describe(method: Method & { seed?: number | null }, paper: PaperOf): string {
  const facts = [
    `${method.package} ${method.version}`,
    `algorithm version ${method.algorithmVersion}`,
    ...(typeof method.seed === "number" ? [`seed ${method.seed}`] : []),
  ];
  const sources = method.papers.map((key) => authorsAndYear(paper(key))).join(", ");
  return `${method.algorithm} (${facts.join(", ")}${sources && `; based on ${sources}`})`;
}

function softwareEntry({ package: name, version }: Method): string {
  return formatEntry(`${name.replace("@", "").replace("/", "-")}-${version}`, {
    type: "misc",
    author: "{The Twosided contributors}",
    title: `Twosided: ${name}`,
    howpublished: `Software, version ${version}`,
    version,
  });
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw refuse(`the text is not JSON: ${(error as Error).message}`);
  }
}

/**
 * Credits the software and the papers behind a result, at the versions that computed it.
 * A pricing policy's `secretState()` has no provenance, so cite the policy or its `toJSON()`.
 * @param result a result, model or policy; its JSON, as text or parsed; or an array or object of several
 */
export function cite(result: unknown): Citation {
  const runs = findRuns(typeof result === "string" ? parseJson(result) : result);
  if (runs.length === 0) {
    throw refuse(
      result instanceof Promise
        ? "this is a promise. Await it first"
        : 'this holds no "provenance". For a plain number, column or list, cite the model that gave it',
    );
  }
  const paper = papersOf(runs);
  const used = distinctMethods(runs.flatMap(({ uses }) => uses));
  const methods = [...runs, ...used];
  const entries = new Set([
    ...methods.map(softwareEntry),
    ...methods.flatMap(({ papers }) => papers).map((key) => formatEntry(key, paper(key))),
  ]);
  const beneath =
    used.length > 0 ? `, with ${listOf(used.map((method) => describe(method, paper)))}` : "";
  return {
    bibtex: [...entries].join("\n"),
    sentence: `We used Twosided's ${listOf([...new Set(runs.map((run) => describe(run, paper)))])}${beneath}.`,
  };
}
