import { TwosidedError } from "@twosided/core-math";
import { cholesky } from "@twosided/core-math/internal";
import type { Design } from "./design";
import { proxyNames } from "./quality";
import { splineNames, termNames } from "./terms";

export const LAMBDA_RANGE = [0.02, 0.95];

export type Kind =
  | "outside"
  | "price"
  | "priceShifter"
  | "seen"
  | "revealed"
  | "utility"
  | "costConstant"
  | "cost"
  | "discovery"
  | "discoverySlope"
  | "kindOdds"
  | "kindShift"
  | "sd"
  | "correlation"
  | "lambda";

export interface Parameter {
  term: string;
  kind: Kind;
  /** Its cell in the structure; for a spread or a correlation, its random terms by number. */
  at: number[];
}

// The first cells of a structure.
export const OUTSIDE = 0;
export const PRICE = 1;
export const SHIFTERS = 2;

/** The cells of each kind of visitor after the first: its log odds against the first, then its shifts. */
export const KIND_ODDS = 0;
export const KIND_OUTSIDE = 1;
export const KIND_COST = 2;
export const KIND_DISCOVERY = 3;
export const KIND_CELLS = 4;

/** A rising discovery value would break Greminger's rule, and the likelihood divides by this slope. */
const FLATTEST_DISCOVERY = -1e-4;

/**
 * Where things are in a model's structure: the flat vector that its kernels read. That holds the mean
 * coefficients, the Cholesky factor of the random ones and λ, whether or not the model has each.
 * Discovery and kinds of visitor follow, if it has them.
 */
export interface Layout {
  parameters: Parameter[];
  /** The first cell of each block. The first two hold the proxies for quality. */
  seen: number;
  revealed: number;
  utility: number;
  hidden: number;
  cost: number;
  factor: number;
  lambda: number;
  /** The discovery value, then its slope in log slot. */
  discovery: number;
  kinds: number;
  size: number;
  /** The cell of each random coefficient's mean. */
  random: number[];
}

function refuse(problem: string): TwosidedError {
  return new TwosidedError("invalid-option", problem);
}

/** The position of a term among the parameters; `option` names where the caller used it. */
export function findTerm(parameters: { term: string }[], term: string, option: string): number {
  const position = parameters.findIndex((parameter) => parameter.term === term);
  if (position >= 0) return position;
  const known = parameters.map((parameter) => `"${parameter.term}"`).join(", ");
  throw refuse(`Option "${option}" names "${term}", which is not one of: ${known}.`);
}

function kindParameters(design: Design, first: number): Parameter[] {
  const names = [
    "logOdds",
    design.outsideOption && "outside",
    "searchCost",
    design.discovery && "discovery",
  ];
  return Array.from({ length: (design.visitorKinds ?? 1) - 1 }, (_, k) =>
    names.flatMap((name, cell): Parameter[] => {
      const kind = cell === KIND_ODDS ? "kindOdds" : "kindShift";
      return name
        ? [{ term: `kind${k + 2}:${name}`, kind, at: [first + KIND_CELLS * k + cell] }]
        : [];
    }),
  ).flat();
}

export function layOut(design: Design): Layout {
  const { price, cost, random } = design;
  const visible = termNames(design.visible);
  const costTerms = [
    ...(cost.firstSlot ? ["firstSlot"] : []),
    ...(cost.knots ? splineNames("logSlot", cost.knots) : []),
    ...termNames(cost.shifters),
  ];
  const blocks: [Kind, (string | null)[]][] = [
    ["outside", [design.outsideOption ? "outside" : null]],
    ["price", [price]],
    ["priceShifter", termNames(design.priceShifters).map((name) => `${price}:${name}`)],
    ["seen", proxyNames(design, "seen")],
    ["revealed", proxyNames(design, "revealed")],
    ["utility", [...visible, ...termNames(design.hidden)]],
    ["costConstant", ["searchCost"]],
    ["cost", costTerms.map((name) => `searchCost:${name}`)],
  ];
  const cells = blocks.flatMap(([kind, terms]) => terms.map((term) => ({ term, kind })));
  const isProxy = ({ kind }: Parameter): boolean => kind === "seen" || kind === "revealed";
  const parameters = cells
    .flatMap(({ term, kind }, cell): Parameter[] =>
      term === null ? [] : [{ term, kind, at: [cell] }],
    )
    .sort((a, b) => +isProxy(a) - +isProxy(b));

  const candidates = parameters.filter(
    (parameter) => parameter.kind !== "priceShifter" && !isProxy(parameter),
  );
  const means = random.map((term) => candidates[findTerm(candidates, term, "random")].at[0]);
  parameters.push(
    ...random.map((term, r): Parameter => ({ term: `sd(${term})`, kind: "sd", at: [r] })),
  );
  const randomTerms = random.map((term) => ({ term }));
  const groups = design.correlated.map((group) =>
    group.map((term) => findTerm(randomTerms, term, "correlated")),
  );
  random.forEach((first, a) =>
    random.forEach((second, b) => {
      if (b <= a || !groups.some((group) => group.includes(a) && group.includes(b))) return;
      parameters.push({ term: `corr(${first},${second})`, kind: "correlation", at: [a, b] });
    }),
  );
  const lambda = cells.length + random.length ** 2;
  const kinds = lambda + (design.discovery ? 3 : 1);
  if (design.discovery) {
    parameters.push(
      { term: "discovery", kind: "discovery", at: [lambda + 1] },
      { term: "discovery:logSlot", kind: "discoverySlope", at: [lambda + 2] },
    );
  }
  parameters.push(...kindParameters(design, kinds));
  if (design.errors === "gumbel") parameters.push({ term: "lambda", kind: "lambda", at: [lambda] });

  const names = parameters.map(({ term }) => term);
  const repeated = names.find((name, i) => names.indexOf(name) < i);
  if (repeated) throw refuse(`Two terms are called "${repeated}". Name each column once.`);
  const [seen, revealed, utility, firstCost] = [3, 4, 5, 6].map(
    (block) => blocks.slice(0, block).flatMap(([, terms]) => terms).length,
  );
  return {
    parameters,
    seen,
    revealed,
    utility,
    hidden: utility + visible.length,
    cost: firstCost,
    factor: cells.length,
    lambda,
    discovery: lambda + 1,
    kinds,
    size: kinds + KIND_CELLS * ((design.visitorKinds ?? 1) - 1),
    random: means,
  };
}

/** The range of values that a parameter can take. */
export function naturalRange(kind: Kind): number[] {
  if (kind === "lambda") return LAMBDA_RANGE;
  if (kind === "discoverySlope") return [-Infinity, FLATTEST_DISCOVERY];
  return kind === "correlation" ? [-1, 1] : [kind === "sd" ? 0 : -Infinity, Infinity];
}

/** Checks values given by term, and returns them by parameter, with NaN for those not given. */
export function valuesByTerm(
  { parameters }: Layout,
  given: Record<string, number>,
  option: string,
): Float64Array {
  const values = new Float64Array(parameters.length).fill(NaN);
  for (const [term, value] of Object.entries(given)) {
    const position = findTerm(parameters, term, option);
    const [low, high] = naturalRange(parameters[position].kind);
    if (value < low || value > high) {
      throw refuse(`Option "${option}" sets "${term}" to ${value}, outside ${low} to ${high}.`);
    }
    values[position] = value;
  }
  return values;
}

/** The structure of the given parameter values, or null if their correlations are impossible. */
export function toStructure(layout: Layout, values: ArrayLike<number>): Float64Array | null {
  const size = layout.random.length;
  const structure = new Float64Array(layout.size);
  structure[OUTSIDE] = -Infinity;
  structure[layout.lambda] = 1;
  const spreads = new Float64Array(size);
  const correlations = new Float64Array(size * size);
  // The excess lets a correlation of exactly ±1 through.
  for (let r = 0; r < size; r++) correlations[r * size + r] = 1 + 1e-13;
  layout.parameters.forEach(({ kind, at }, i) => {
    if (kind === "sd") spreads[at[0]] = values[i];
    else if (kind === "correlation") correlations[at[1] * size + at[0]] = values[i];
    else structure[at[0]] = values[i];
  });
  const factor = cholesky(correlations, size);
  factor?.forEach((x, i) => (structure[layout.factor + i] = x * spreads[Math.floor(i / size)]));
  return factor && structure;
}
