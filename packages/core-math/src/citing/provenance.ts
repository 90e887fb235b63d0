import { z } from "zod";
import { bibliographySchema, type Bibliography } from "./references";

/** One algorithm, as one version of one package has it. */
export interface Method {
  package: string;
  /** The package's version. */
  version: string;
  algorithm: string;
  /** Rises whenever the same data, options and seed would give other numbers. */
  algorithmVersion: number;
  /** Its sources, by the keys that they have in the BibTeX of `cite`. */
  papers: string[];
}

/** What is needed to cite a result and to repeat it. */
export interface Provenance extends Method {
  /** With defaults filled in, less functions and options that cannot change a number, such as `threads`. */
  options: Record<string, unknown>;
  seed: number | null;
  /** The other algorithms on whose numbers the result rests. */
  uses: Method[];
  /** The entries of all those papers. Results of the first release have none. */
  references?: Bibliography;
}

const methodSchema = z.object({
  // These two go into BibTeX, so they may hold nothing that TeX would run.
  package: z.string().regex(/^[@a-z0-9/.-]+$/),
  version: z.string().regex(/^[A-Za-z0-9.+-]+$/),
  algorithm: z.string(),
  algorithmVersion: z.int(),
  papers: z.array(z.string()),
});

/** Checks the provenance in a saved result. */
export const provenanceSchema: z.ZodType<Provenance> = methodSchema.extend({
  options: z.record(z.string(), z.unknown()),
  seed: z.number().nullable(),
  uses: z.array(methodSchema),
  references: bibliographySchema.optional(),
});

/** A result, model or policy that `cite` can read. */
export interface Citable {
  readonly provenance: Provenance;
}

/** A package's algorithms, each under a name that can stand in a sentence. */
export type AlgorithmVersions<Papers extends Bibliography, Name extends string = string> = Record<
  Name,
  { version: number; papers: (keyof Papers & string)[] }
>;

/** Describes one run of an algorithm, which rests on the results in `inputs`. */
export type ProvenanceOf<Name extends string> = (
  algorithm: Name,
  options: object,
  inputs?: readonly (Citable | null | undefined)[],
) => Provenance;

const WITHOUT_EFFECT_ON_RESULTS = new Set([
  "signal",
  "onProgress",
  "threads",
  "executor",
  "queue",
  "queueWait",
  "checkpoints",
]);

/** Each method once, without the options of its run. */
export function distinctMethods(methods: Method[]): Method[] {
  const texts = methods.map(({ package: name, version, algorithm, algorithmVersion, papers }) =>
    JSON.stringify({ package: name, version, algorithm, algorithmVersion, papers }),
  );
  return [...new Set(texts)].map((text) => JSON.parse(text));
}

/**
 * Declares a package's algorithms, and the papers that they cite.
 * @param source the package's name and version, from its package.json
 */
export function defineAlgorithms<Papers extends Bibliography, Name extends string>(
  source: { name: string; version: string },
  algorithms: AlgorithmVersions<NoInfer<Papers>, Name>,
  bibliography: Papers,
): ProvenanceOf<Name> {
  return (algorithm, options, inputs = []) => {
    const kept = Object.entries(options).filter(
      ([key, value]) =>
        !WITHOUT_EFFECT_ON_RESULTS.has(key) && value !== undefined && typeof value !== "function",
    );
    const { seed = null, ...rest } = Object.fromEntries(kept);
    const { version, papers } = algorithms[algorithm];
    const beneath = inputs.flatMap((input) => (input ? [input.provenance] : []));
    return {
      package: source.name,
      version: source.version,
      algorithm,
      algorithmVersion: version,
      papers: [...papers],
      options: rest,
      seed,
      uses: distinctMethods(beneath.flatMap((run) => [run, ...run.uses])),
      references: Object.fromEntries([
        ...beneath.flatMap(({ references = {} }) => Object.entries(references)),
        ...papers.map((key) => [key, { ...bibliography[key] }]),
      ]),
    };
  };
}
