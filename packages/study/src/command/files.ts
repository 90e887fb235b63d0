import { readFile, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { TwosidedError } from "@twosided/core-math";
import { readConfig, readYaml } from "../config/read-config";
import type { Config } from "../config/schema";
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

/** The rest of a config was settled by the fit, so a later change to it would have no effect. */
async function policiesOfConfig(path: string, fitted: Config): Promise<Policies> {
  const { policies = {}, ...config } = await readConfig(path);
  const changed = Object.keys({ ...fitted, ...config }).find(
    (key) =>
      key !== "policies" && !isDeepStrictEqual(Reflect.get(config, key), Reflect.get(fitted, key)),
  );
  if (!changed) return policies;
  throw new TwosidedError(
    "invalid-option",
    `${path}: "${changed}" differs from the config that was fitted. Fit again, or give the policies in a file of their own.`,
  );
}

/** A file of policies by name, or the config of the fit, whose policies may have changed since. */
export async function readPolicies(path: string, fitted: Config): Promise<Policies> {
  const contents = Object(await readYaml(path));
  if ("columns" in contents) return policiesOfConfig(path, fitted);
  try {
    const isWrapped = Object.keys(contents).join() === "policies";
    return withModelsIn(dirname(path), isWrapped ? contents.policies : contents);
  } catch (error) {
    throw new TwosidedError("invalid-option", `${path}: ${(error as Error).message}`);
  }
}
