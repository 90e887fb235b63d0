import { readFile, stat } from "node:fs/promises";
import { isTwosidedError, TwosidedError } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { designOf } from "./design";
import { EXPEDIA } from "./expedia";
import { configSchema, type Config, type StudyConfig } from "./schema";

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

function overExpedia(changes: Record<string, unknown>): Record<string, unknown> {
  const merged = Object.entries(changes).map(([key, value]) => {
    const usual = EXPEDIA[key as keyof Config];
    return [key, isSection(value) && isSection(usual) ? { ...usual, ...value } : value];
  });
  return { ...EXPEDIA, ...Object.fromEntries(merged) };
}

function checkConfig(where: string, given: unknown): Config {
  const fault = (problem: string): TwosidedError =>
    new TwosidedError("invalid-option", `${where}: ${problem}`);
  if (!isSection(given)) throw fault('A config needs the sections "columns" and "demand".');
  const { extends: base, ...own } = given;
  if (base !== undefined && base !== "expedia") throw fault('"extends" can only be "expedia".');
  const config = parseOptions(where, configSchema, withoutNulls(base ? overExpedia(own) : own));
  try {
    designOf(config);
  } catch (error) {
    throw isTwosidedError(error) ? fault(error.message) : error;
  }
  return config;
}

async function parseFile(path: string): Promise<unknown> {
  const { parse } = await import("yaml");
  try {
    if ((await stat(path)).size > MAX_BYTES) throw new Error(`It has over ${MAX_BYTES} bytes.`);
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
    return parse(text.replace(/\r\n?/g, "\n"));
  } catch (error) {
    const message = `${path}: The config cannot be read. ${(error as Error).message.trim()}`;
    throw new TwosidedError("unreadable-file", message, { cause: error });
  }
}

/** Checks a config, or the YAML or JSON file that holds one, and fills in its defaults. */
export async function readConfig(config: string | StudyConfig): Promise<Config> {
  return typeof config === "string"
    ? checkConfig(config, await parseFile(config))
    : checkConfig("config", config);
}
