import { gather, groupRows, isMissing, type Column } from "@twosided/core-math";
import { relativeFeatures } from "@twosided/learning-to-rank";

export const DAY = 86_400_000;

/** An operator or function of the formulas. It works on whole columns. */
export interface Operation {
  /** What each argument must be. Numbers arrive as a Float64Array. */
  takes: ("number" | "any")[];
  apply(values: Column[], search: Column): Column;
  givesText?: true;
  /** Whether a missing first argument can give a result, or is meant to give none. */
  handlesMissing?: true;
  /** Whether it compares a row with the rest of its list, or gives one value for the list. */
  overList?: "compares" | "summarises";
}

function unary(operate: (value: number) => number | boolean): Operation {
  return {
    takes: ["number"],
    apply: ([values]) =>
      (values as Float64Array).map((value) => (Number.isNaN(value) ? NaN : known(operate(value)))),
  };
}

function binary(operate: (left: number, right: number) => number | boolean): Operation {
  return {
    takes: ["number", "number"],
    apply(values) {
      const [left, right] = values as Float64Array[];
      return left.map((value, row) =>
        Number.isNaN(value + right[row]) ? NaN : known(operate(value, right[row])),
      );
    },
  };
}

/** The log of zero and a division by zero are missing, as is whatever a missing value enters. */
function known(result: number | boolean): number {
  return Number.isFinite(+result) ? +result : NaN;
}

function byRow(length: number, valueAt: (row: number) => number | boolean): Float64Array {
  return new Float64Array(length).map((_, row) => +valueAt(row));
}

/** Ids may be numbers in one column and text in another. */
function equality(isEqual: boolean): Operation {
  return {
    takes: ["any", "any"],
    apply: ([left, right]) =>
      byRow(left.length, (row) => {
        const [a, b] = [left[row], right[row]];
        if (isMissing(a) || isMissing(b)) return NaN;
        return (typeof a === typeof b ? a === b : String(a) === String(b)) === isEqual;
      }),
  };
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

function isoDate(day: number): string {
  return new Date(DAY * Math.floor(day)).toISOString().slice(0, 10);
}

/** Day 4 since 1970 was a Monday. */
const A_MONDAY = 4;

export const UNARY: Record<string, Operation> = {
  "-": unary((value) => -value),
  "!": unary((value) => value === 0),
};

export const BINARY: Record<string, Operation> = {
  "+": binary((a, b) => a + b),
  "-": binary((a, b) => a - b),
  "*": binary((a, b) => a * b),
  "/": binary((a, b) => a / b),
  "<": binary((a, b) => a < b),
  "<=": binary((a, b) => a <= b),
  ">": binary((a, b) => a > b),
  ">=": binary((a, b) => a >= b),
  "&&": binary((a, b) => a !== 0 && b !== 0),
  "||": binary((a, b) => a !== 0 || b !== 0),
  "==": equality(true),
  "!=": equality(false),
};

export const FUNCTIONS: Record<string, Operation> = {
  log: unary(Math.log),
  log1p: unary(Math.log1p),
  abs: unary(Math.abs),
  floor: unary(Math.floor),
  min: binary(Math.min),
  max: binary(Math.max),
  unlessZero: unary((value) => value || NaN),
  fill: {
    takes: ["number", "number"],
    handlesMissing: true,
    apply: ([values, others]) =>
      (values as Float64Array).map((value, row) =>
        Number.isNaN(value) ? (others[row] as number) : value,
      ),
  },
  isMissing: {
    takes: ["any"],
    handlesMissing: true,
    apply: ([values]) => byRow(values.length, (row) => isMissing(values[row])),
  },
  zScore: withinList("zScore"),
  gapToMax: withinList("gapToMax"),
  anyInSearch: {
    takes: ["number"],
    overList: "summarises",
    apply([values], search) {
      const { ids, groupOf } = groupRows({ search }, "search");
      const found = new Float64Array(ids.length);
      groupOf.forEach((group, row) => (found[group] ||= values[row] ? 1 : 0));
      return gather(found, groupOf);
    },
  },
  month: calendar((day) => isoDate(day).slice(0, 7)),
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
