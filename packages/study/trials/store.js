import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { fileURLToPath } from "node:url";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const PACKAGES = join(HERE, "../..");
const STUDIED = ["core-math", "datasets", "learning-to-rank", "search-demand", "study", "welfare"];

const scriptsIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".js"))
    .sort()
    .map((name) => join(folder, name));

function hashOf(files) {
  const hash = createHash("sha256");
  for (const file of files) hash.update(readFileSync(file));
  return hash.digest("hex").slice(0, 10);
}

/** The value kept in a file, or else that of `make`, which is then kept whole or not at all. */
async function kept(path, make) {
  if (existsSync(path)) return JSON.parse(gunzipSync(readFileSync(path)));
  const text = JSON.stringify(await make());
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, gzipSync(text));
  renameSync(`${path}.${process.pid}`, path);
  return JSON.parse(text);
}

/** Keeps marketplaces until the simulator changes, and outcomes until the built packages do too. */
export function openStore(root = join(tmpdir(), "twosided-trials")) {
  const folder = join(root, hashOf(scriptsIn(join(HERE, "simulator"))));
  const built = STUDIED.flatMap((name) => scriptsIn(join(PACKAGES, name, "dist")));
  const outcomes = join(folder, hashOf([...built, join(HERE, "outcome.js")]));
  return {
    outcomes,
    trial: (name, make) => kept(join(folder, `${name}.json.gz`), make),
    outcome: (name, make) => kept(join(outcomes, `${name}.json.gz`), make),
  };
}
