import { groupRows, isMissing, type Column } from "@twosided/core-math";
import { flagOf, gather } from "@twosided/core-math/internal";
import { relativeFeatures } from "@twosided/learning-to-rank";
import { LOOPS, type Loop } from "./arithmetic";

export const DAY = 86_400_000;

/** An operator or function of the formulas. It works on whole columns. */
export interface Operation {
  /** What each argument must be. Numbers arrive as a Float64Array. */
  takes: ("number" | "any")[];
  /** @param spare an argument that nothing else needs, which may hold the result */
  apply(values: Column[], search: Column, spare?: Float64Array): Column;
  givesText?: true;
  /** Whether a missing first argument can give a result, or is meant to give none. */
  handlesMissing?: true;
  /** Whether its result jumps as an argument moves. */
  jumps?: true;
  /** Whether it compares a row with the rest of its list, or gives one value for the list. */
  overList?: "compares" | "summarises";
}

function looping(count: number, loop: Loop): Operation {
  return {
    takes: new Array(count).fill("number"),
    apply([a, b = a], _, out = new Float64Array(a.length)) {
      loop(out, a as Float64Array, b as Float64Array);
      return out;
    },
  };
}

function jumping(operation: Operation): Operation {
  return { ...operation, jumps: true };
}

/** An operation that also takes text, which goes cell by cell. */
function onAnything(
  count: number,
  loop: Loop,
  onCells: (a: unknown, b: unknown) => number,
): Operation {
  const onNumbers = looping(count, loop);
  return {
    takes: new Array(count).fill("any"),
    apply(values, search, spare) {
      if (values.every((column) => column instanceof Float64Array))
        return onNumbers.apply(values, search, spare);
      const [a, b = a] = values;
      return Float64Array.from(a, (cell, row) => onCells(cell, b[row]));
    },
  };
}

/** A flag may be a number in one column and a word in another. */
function spelling(cell: unknown, other: unknown): string {
  const text = String(cell);
  return typeof other === "number" ? String(flagOf(text) ?? text) : text;
}

/** Ids may be numbers in one column and text in another. */
function areEqual(a: unknown, b: unknown): number {
  return isMissing(a) || isMissing(b) ? NaN : +(spelling(a, b) === spelling(b, a));
}

function differ(out: Float64Array, a: Float64Array, b: Float64Array): void {
  LOOPS.equal(out, a, b);
  LOOPS.not(out, out);
}

function withinList(kind: "zScore" | "gapToMax"): Operation {
  return {
    takes: ["number"],
    overList: "compares",
    apply: ([value], search) =>
      relativeFeatures({ search, value }, { query: "search", features: ["value"], kinds: [kind] })[
        `value_${kind}`
      ],
  };
}

function calendar(label: (day: number) => string): Operation {
  return {
    takes: ["number"],
    givesText: true,
    apply: ([days]) =>
      Array.from(days as Float64Array, (day) => (Math.abs(day) < 1e6 ? label(day) : null)),
  };
}

function partOfDate(part: (day: number) => number): Operation {
  return jumping({ takes: ["number"], apply: ([days]) => (days as Float64Array).map(part) });
}

function isoDate(day: number): string {
  return new Date(DAY * Math.floor(day)).toISOString().slice(0, 10);
}

/** Day 4 since 1970 was a Monday. */
const A_MONDAY = 4;

export const UNARY: Record<string, Operation> = {
  "-": looping(1, LOOPS.negate),
  "!": jumping(looping(1, LOOPS.not)),
};

export const BINARY: Record<string, Operation> = {
  "+": looping(2, LOOPS.add),
  "-": looping(2, LOOPS.subtract),
  "*": looping(2, LOOPS.multiply),
  "/": looping(2, LOOPS.divide),
  "<": jumping(looping(2, LOOPS.less)),
  "<=": jumping(looping(2, LOOPS.atMost)),
  ">": jumping(looping(2, (out, a, b) => LOOPS.less(out, b, a))),
  ">=": jumping(looping(2, (out, a, b) => LOOPS.atMost(out, b, a))),
  "&&": jumping(looping(2, LOOPS.and)),
  "||": jumping(looping(2, LOOPS.or)),
  "==": jumping(onAnything(2, LOOPS.equal, areEqual)),
  "!=": jumping(onAnything(2, differ, (a, b) => 1 - areEqual(a, b))),
};

export const FUNCTIONS: Record<string, Operation> = {
  log: looping(1, LOOPS.log),
  log1p: looping(1, LOOPS.log1p),
  exp: looping(1, LOOPS.exp),
  abs: looping(1, LOOPS.abs),
  floor: jumping(looping(1, LOOPS.floor)),
  min: looping(2, LOOPS.min),
  max: looping(2, LOOPS.max),
  unlessZero: looping(1, LOOPS.unlessZero),
  fill: { ...looping(2, LOOPS.fill), handlesMissing: true },
  isMissing: {
    ...onAnything(1, LOOPS.isMissing, (cell) => +isMissing(cell)),
    handlesMissing: true,
  },
  zScore: withinList("zScore"),
  gapToMax: withinList("gapToMax"),
  anyInSearch: {
    takes: ["number"],
    overList: "summarises",
    apply([values], search) {
      const { ids, groupOf } = groupRows({ search }, "search");
      const found = new Float64Array(ids.length);
      for (let row = 0; row < values.length; row++) if (values[row]) found[groupOf[row]] = 1;
      return gather(found, groupOf);
    },
  },
  month: calendar((day) => isoDate(day).slice(0, 7)),
  monthOfYear: partOfDate((day) => new Date(DAY * Math.floor(day)).getUTCMonth() + 1),
  dayOfWeek: partOfDate((day) => new Date(DAY * Math.floor(day)).getUTCDay() || 7),
  hour: partOfDate((day) => new Date(Math.round(DAY * day)).getUTCHours()),
  week: calendar((day) => isoDate(A_MONDAY + 7 * Math.floor((day - A_MONDAY) / 7))),
};

/** `test ? a : b`. */
export function choice(givesText: boolean): Operation {
  const branch = givesText ? "any" : "number";
  return {
    takes: ["number", branch, branch],
    ...(givesText && { givesText }),
    apply([tests, ifTrue, ifFalse]) {
      const chosen = (test: number, row: number): unknown =>
        Number.isNaN(test) ? NaN : (test ? ifTrue : ifFalse)[row];
      return givesText
        ? Array.from(tests as Float64Array, chosen)
        : (tests as Float64Array).map((test, row) => chosen(test, row) as number);
    },
  };
}
