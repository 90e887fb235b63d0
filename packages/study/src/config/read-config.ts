import { readFile, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { isTwosidedError, TwosidedError } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { withModelsIn } from "../policies/schema";
import { designOf } from "./design";
import { configSchema, type Config } from "./schema";

const MAX_BYTES = 1e6;

function isSection(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** In YAML, a key with nothing after it is null. */
function withoutNulls(section: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(section)
      .filter(([, value]) => value !== null)
      .map(([key, value]) => [key, isSection(value) ? withoutNulls(value) : value]),
  );
}

function over(base: Config, changes: Record<string, unknown>): Record<string, unknown> {
  const merged = Object.entries(changes).map(([key, value]) => {
    const usual = base[key as keyof Config];
    return [key, isSection(value) && isSection(usual) ? { ...usual, ...value } : value];
  });
  return { ...base, ...Object.fromEntries(merged) };
}

function checkConfig(
  where: string,
  given: unknown,
  bases: Record<string, Config>,
  mustExtend: boolean,
): Config {
  const fault = (problem: string): TwosidedError =>
    new TwosidedError("invalid-option", `${where}: ${problem}`);
  if (!isSection(given)) throw fault('A config needs the section "columns".');
  // In a policy, a key with no value is a mistake to report, and no way to remove a default.
  const { extends: name, policies, ...own } = given;
  const base = Object.hasOwn(bases, String(name)) ? bases[String(name)] : undefined;
  if ((mustExtend || name !== undefined) && !base) {
    const known = Object.keys(bases).map((known) => `"${known}"`);
    throw fault(
      known.length > 0
        ? `"extends" ${mustExtend ? "must" : "can only"} be ${known.join(" or ")}.`
        : `There is no config "${name}" to extend here. Give the whole config.`,
    );
  }
  const sections = withoutNulls(base ? over(base, own) : own);
  const config = parseOptions(where, configSchema, policies ? { ...sections, policies } : sections);
  try {
    designOf(config);
  } catch (error) {
    throw isTwosidedError(error) ? fault(error.message) : error;
  }
  return config;
}

/** The contents of a YAML or JSON file. */
export async function readYaml(path: string): Promise<unknown> {
  const { parseYaml } = await import("./parse-yaml");
  try {
    if ((await stat(path)).size > MAX_BYTES) throw new Error(`It has over ${MAX_BYTES} bytes.`);
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
    return parseYaml(text.replace(/\r\n?/g, "\n"));
  } catch (error) {
    const message = `${path}: The file cannot be read. ${(error as Error).message.trim()}`;
    throw new TwosidedError("unreadable-file", message, { cause: error });
  }
}

/**
 * Checks a config, or the YAML or JSON file that holds one, and fills in its defaults.
 * @param bases the configs that it may name in `extends`
 */
export async function readConfig(
  config: string | object,
  bases: Record<string, Config> = {},
  mustExtend = false,
): Promise<Config> {
  if (typeof config !== "string") return checkConfig("config", config, bases, mustExtend);
  const read = checkConfig(config, await readYaml(config), bases, mustExtend);
  return read.policies ? { ...read, policies: withModelsIn(dirname(config), read.policies) } : read;
}
