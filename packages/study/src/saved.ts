import { TwosidedError, type Column, type Table } from "@twosided/core-math";
import { provenanceSchema, readSaved, type Migrations } from "@twosided/core-math/internal";
import { loadFoldRankers, loadPlatformModel } from "@twosided/learning-to-rank";
import { loadSearchDemand } from "@twosided/search-demand";
import { z } from "zod";
import { portableDesign } from "./config/portable-design";
import { configSchema, LEVELS } from "./config/schema";
import { withBase, type Estimates } from "./fit/estimates";
import { withRoles } from "./log/log";
import type { Fitted } from "./marketplace";
import { assembleSample, marketSizes } from "./markets/sample";
import type { ProductCost } from "./supply/costs";

const FORMAT = { format: "twosided/marketplace", formatVersion: 2 };
const MIGRATIONS: Migrations = {
  // Its markets were the largest, or named, and so stand for themselves alone.
  1(fields) {
    const { sample, estimates } = fields as { sample: { markets: object[] }; estimates: Estimates };
    const markets = sample.markets.map((market) => ({ ...market, weight: 1 }));
    return {
      ...fields,
      sample: { ...sample, markets },
      estimates: withBase(estimates),
      curveDraws: [],
    };
  },
};

const doubles = z.array(z.number()).transform((values) => Float64Array.from(values));

/** JSON has no NaN, so a column of numbers with gaps is told from one of labels by holding no text. */
const table = z.record(
  z.string(),
  z
    .array(z.union([z.number(), z.string(), z.boolean(), z.null()]))
    .transform((cells): Column =>
      cells.every((cell) => cell === null || typeof cell === "number")
        ? Float64Array.from(cells, (cell) => cell ?? NaN)
        : cells,
    ),
);

const curves = z
  .strictObject({
    logPrice: doubles,
    score: doubles,
    reach: z.int().min(0),
    spacing: z.number().positive(),
    slopes: doubles,
  })
  .refine(
    ({ logPrice, score, reach, slopes }) =>
      logPrice.length === score.length && slopes.length === score.length * (2 * reach + 1),
    "its arrays differ in length",
  );

function step<Value extends z.ZodType>(
  value: Value,
): z.ZodType<{ value: z.output<Value> | null; doubts: string[] }> {
  return z.strictObject({ value: value.nullable(), doubts: z.array(z.string()) }) as never;
}

function model<Model>(load: (saved: unknown) => Model): z.ZodType<Model> {
  return z.looseObject({}).transform(load);
}

const curveTerms = z.record(
  z.string(),
  z.strictObject({ linear: z.number(), quadratic: z.number() }),
);

const estimated = {
  demand: step(
    z.strictObject({ model: model(loadSearchDemand), perClick: z.boolean(), isOwn: z.boolean() }),
  ),
  ranking: step(z.strictObject({ curves, slotCoefficients: doubles.nullable() })),
  curve: step(curveTerms),
};

const level = z.enum(LEVELS);
const STEPS = ["data", "demand", "platform", "costs", "costCurve", "rankers", "repriced"] as const;

const savedSchema = z.strictObject({
  config: configSchema,
  sample: z.strictObject({
    /** The values of each of the whole log's columns that decide its terms. */
    learned: table,
    source: table,
    weight: doubles,
    markets: z
      .array(
        z.strictObject({
          id: z.string(),
          rowCount: z.int().min(1),
          searches: z.int().min(1),
          unitsSought: z.number(),
          weight: z.number().min(1),
        }),
      )
      .min(1),
  }),
  model: z.strictObject({
    seed: z.int(),
    draws: z.int().min(100).max(1e6),
    commission: z.number().min(0).lt(1),
    ...estimated,
    costs: step(z.strictObject({ given: doubles.nullable() })),
    rankers: step(z.partialRecord(level, curves)),
  }),
  known: z.strictObject({ products: z.array(z.string()), sellers: z.array(z.string()) }),
  levels: z.array(level),
  files: z.record(z.string(), z.string()),
  estimates: z.custom<Estimates>((value) => STEPS.every((name) => Object(value)[name])),
  costs: z.custom<ProductCost[]>(Array.isArray),
  platform: model(loadPlatformModel).nullable(),
  rankers: z.partialRecord(level, model(loadFoldRankers)),
  curveDraws: z.array(curveTerms),
  refits: z.array(step(z.strictObject(estimated))),
  rateModels: z
    .array(z.strictObject({ clickRate: z.number().gt(0).lt(1), model: model(loadSearchDemand) }))
    .default([]),
  provenance: provenanceSchema,
});

function asJson(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
}

export function toSaved({ model: { sample, ...model }, ...rest }: Fitted): object {
  const { design, source } = sample.log;
  const { weight } = sample.columns;
  const demand = model.demand.value?.model as { toJSON?(): { format?: string } } | undefined;
  const inMemory = Object.values(design.config.policies ?? {}).some(
    (policy) => typeof policy.model === "object",
  );
  if (inMemory || (demand && demand.toJSON?.().format !== "twosided/search-demand")) {
    throw new TwosidedError(
      "unsupported",
      "This marketplace holds a model of your own that cannot be saved. Its demand must be a model of search, and its config must name any ranker by its file.",
    );
  }
  const saved = {
    ...FORMAT,
    config: design.config,
    sample: { learned: design.learned(), source, weight, markets: marketSizes(sample) },
    model,
    ...rest,
  };
  return JSON.parse(JSON.stringify(saved, asJson));
}

export function fromSaved(saved: unknown): Fitted {
  const { config, sample, model, ...rest } = readSaved(
    saved,
    { ...FORMAT, migrations: MIGRATIONS },
    savedSchema,
  );
  const rows = sample.markets.reduce((total, { rowCount }) => total + rowCount, 0);
  const byRow = [
    ...Object.values(sample.source as Table),
    sample.weight,
    model.ranking.value?.curves.score,
    model.costs.value?.given,
    ...Object.values(model.rankers.value ?? {}).map(({ score }) => score),
  ];
  if (byRow.some((column) => column && column.length !== rows)) {
    const problem = `This is not a saved "${FORMAT.format}": not every column has its ${rows} rows.`;
    throw new TwosidedError("invalid-data", problem);
  }
  const log = withRoles(portableDesign(config, sample.learned), sample.source);
  return {
    ...rest,
    model: { ...model, sample: assembleSample(log, sample.weight, sample.markets) },
  };
}
