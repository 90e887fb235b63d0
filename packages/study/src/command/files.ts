import { readFile, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { TwosidedError } from "@twosided/core-math";
import { readYaml } from "../config/read-config";
import { withModelsIn, type Policies } from "../policies/schema";
import type { MarketplaceResults } from "../results";

/** Reads and parses a file that an earlier command wrote, given its path or its folder. */
export async function readSavedFile<Value>(
  place: string,
  name: string,
  parse: (text: string) => Value | Promise<Value>,
): Promise<{ value: Value; text: string; folder: string }> {
  let path = place;
  try {
    if ((await stat(place)).isDirectory()) path = join(place, name);
    const text = await readFile(path, "utf8");
    return { value: await parse(text), text, folder: dirname(path) };
  } catch (error) {
    const message = `${path}: The file cannot be read. ${(error as Error).message}`;
    throw new TwosidedError("unreadable-file", message, { cause: error });
  }
}

export function parseResults<Results extends MarketplaceResults>(text: string): Results {
  const results = JSON.parse(text);
  if (results?.data?.words && results.welfare && results.checks) return results;
  throw new Error("It is not a study's results.");
}

/** A file of policies by name, or a config that has some. */
export async function readPolicies(path: string): Promise<Policies> {
  const contents = Object(await readYaml(path));
  const isConfig = "policies" in contents || "columns" in contents;
  try {
    return withModelsIn(dirname(path), isConfig ? contents.policies : contents);
  } catch (error) {
    throw new TwosidedError("invalid-option", `${path}: ${(error as Error).message}`);
  }
}
