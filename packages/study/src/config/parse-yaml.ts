import { isScalar, LineCounter, parseDocument, visit, type Node, type YAMLMap } from "yaml";

/** The keys whose values name products or sellers. */
const ID_KEYS = ["products", "sellers", "merge"];

/** YAML makes 1.1 of 1.10, 7 of 007 and a flag of true. A name must stay as it is written. */
function keepSpelling(node: unknown): void {
  if (!isScalar(node) || node.source === undefined || node.source === "") return;
  const isPlainNumber = typeof node.value === "number" && String(node.value) === node.source;
  if (!isPlainNumber) node.value = node.source.normalize();
}

/** The parser's own check compares every key with every other. */
function refuseRepeatedKeys({ items }: YAMLMap, lines: LineCounter): void {
  const seen = new Set<string>();
  for (const { key } of items) {
    keepSpelling(key);
    if (seen.size < seen.add(String(key)).size) continue;
    const { line } = lines.linePos((key as Node).range?.[0] ?? 0);
    throw new Error(`The key "${key}" is not unique at line ${line}.`);
  }
}

/** Parses YAML or JSON. Keys and ids keep their spelling. */
export function parseYaml(text: string): unknown {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { uniqueKeys: false, lineCounter });
  if (document.errors.length > 0) throw document.errors[0];
  visit(document, {
    Map: (_, map) => refuseRepeatedKeys(map, lineCounter),
    Pair(_, { key, value }) {
      if (!ID_KEYS.includes(String(key))) return;
      visit(value as Node, { Map: () => visit.SKIP, Scalar: (_, id) => keepSpelling(id) });
    },
  });
  return document.toJS();
}
