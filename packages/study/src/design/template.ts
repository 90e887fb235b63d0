// A policy in which names stand for numbers.
import type { Policy } from "../policies/schema";
import type { Values } from "./weights";

/** Text, numbers such as 1e5, and names, so that only whole names are replaced. A function's takes its bracket. */
const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\p{L}\p{N}_$.]+(?:\s*\()?/gu;
/** Under these keys, text is never a number. */
const LITERAL_KEYS = ["products", "sellers", "where", "merge", "model", "features", "level"];

/** @param onUse is told of each name that was replaced */
export function fillTemplate(
  template: object,
  values: Values,
  onUse: (name: string) => void = () => {},
): Policy {
  const valueOf = (name: string): number | undefined => {
    if (!Object.hasOwn(values, name)) return undefined;
    onUse(name);
    return values[name];
  };
  const inFormula = (token: string): string => {
    const value = valueOf(token);
    return value === undefined ? token : value < 0 ? `(${value})` : String(value);
  };
  const fill = (given: unknown, key = ""): unknown => {
    if (LITERAL_KEYS.includes(key)) return given;
    if (typeof given === "string")
      return key === "score" ? given.replace(TOKEN, inFormula) : (valueOf(given) ?? given);
    if (Array.isArray(given)) return given.map((item) => fill(item));
    if (typeof given !== "object" || given === null) return given;
    return Object.fromEntries(Object.entries(given).map(([key, part]) => [key, fill(part, key)]));
  };
  return fill(template) as Policy;
}
