// Runs each workspace's test/stored.js against the files in its test/stored. See docs/releasing.md.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cite } from "@twosided/core-math";
import { describe, expect, test } from "vitest";
import { readJson, ROOT, workspaces } from "../../scripts/workspaces.js";
import { changesIn, comparable, ENGINE, numbersOf, requireSameOrNewer } from "./numbers.js";

const isRecording = process.env.npm_lifecycle_event === "record";
const FORMAT_NAME = /(?<=")twosided\/[\w-]+(?=")|(?<=format: ")[^"]+(?=",\s+formatVersion)/g;

const importIfThere = async (path) => (existsSync(path) ? import(path) : {});
const slug = (name) => name.toLowerCase().replace(/\W+/g, "-");
const listed = (_, value) => (ArrayBuffer.isView(value) ? Array.from(value) : value);

function formatsIn(source) {
  if (!existsSync(source)) return [];
  const names = readdirSync(source, { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .flatMap((name) => readFileSync(join(source, name), "utf8").match(FORMAT_NAME) ?? []);
  return [...new Set(names)];
}

function storeIn(folder) {
  return {
    names: () => (existsSync(folder) ? readdirSync(folder) : []),
    samples() {
      return this.names().filter((name) => name.startsWith("sample."));
    },
    read: (name) => (existsSync(join(folder, name)) ? readJson(folder, name) : undefined),
    /** Compares `current` with the file, and writes it if it is being recorded and has news. */
    settle(name, current, tolerance) {
      const stored = this.read(name);
      expect(current.numbers).not.toEqual({});
      requireSameOrNewer(stored, current, { isRecording, tolerance });
      const isKnown =
        stored &&
        stored.version === current.version &&
        changesIn(comparable(current, stored), stored.numbers, tolerance).length === 0;
      if (!isRecording || isKnown) return;
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, name), `${JSON.stringify(current, null, 1)}\n`);
    },
  };
}

/** A package may read a sibling's format, whose sample the sibling keeps. */
const allSamples = () =>
  workspaces.flatMap(({ folder }) => {
    const store = storeIn(join(ROOT, folder, "test/stored"));
    return store.samples().map((file) => store.read(file).saved);
  });

for (const workspace of workspaces) {
  const at = (path) => join(ROOT, workspace.folder, path);
  const { algorithmVersions = {} } = await importIfThere(at("src/provenance.ts"));
  const { results = {}, samples = {}, tolerances = {} } = await importIfThere(at("test/stored.js"));
  const formats = formatsIn(at("src"));
  const store = storeIn(at("test/stored"));
  if (formats.length + Object.keys(algorithmVersions).length + store.names().length === 0) continue;

  describe(workspace.name, () => {
    test.for(Object.keys(algorithmVersions))("%s keeps its numbers, and is cited", async (name) => {
      expect(results, "test/stored.js needs a case for each algorithm").toHaveProperty([name]);
      const { version } = algorithmVersions[name];
      const result = await results[name]();
      const citation = cite(result);
      expect(citation.sentence).toContain(
        `${name} (${workspace.name} ${workspace.version}, algorithm version ${version}`,
      );
      expect(cite(JSON.stringify(result))).toEqual(citation);
      const current = { algorithm: name, version, engine: ENGINE, numbers: numbersOf(result) };
      store.settle(`result.${slug(name)}.json`, current, tolerances[name]);
    });

    async function settleSample(file, { format, saved, input }) {
      const { behave, algorithm } = samples[format];
      const numbers = numbersOf(await behave(JSON.parse(saved), JSON.parse(input)));
      // A sample that behaves as it did is left alone, whatever its algorithm's version is now.
      const stored = store.read(file);
      if (stored && changesIn(stored.numbers, numbers, tolerances[format]).length === 0) return;
      const version = algorithm && algorithmVersions[algorithm].version;
      store.settle(file, { format, version, numbers, saved, input }, tolerances[format]);
    }

    test.for(Object.keys(samples))("%s has a sample of today's version", async (format) => {
      const { model, input = null } = await samples[format].make();
      const saved = JSON.stringify(model);
      const header = JSON.parse(saved);
      expect(header.format).toBe(format);
      const file = `sample.${slug(format)}.v${header.formatVersion}.json`;
      if (!store.read(file))
        await settleSample(file, { format, saved, input: JSON.stringify(input, listed) });
    });

    test.for(store.samples())("%s loads to the same behaviour", (file) =>
      settleSample(file, store.read(file)),
    );

    test.for(formats)("%s is in a stored sample", (format) => {
      expect(
        allSamples().some((text) => text.includes(`"format":"${format}"`)),
        "test/stored.js needs a sample of each saved format",
      ).toBe(true);
    });
  });
}
