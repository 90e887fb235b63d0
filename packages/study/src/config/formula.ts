import { numberColumn, TwosidedError, type Column, type Table } from "@twosided/core-math";
import jsep from "jsep";
import { equalTo, isEquality, type Comparison, type Literal } from "./comparisons";
import { BINARY, choice, FUNCTIONS, UNARY, type Operation } from "./operations";

/** Whole searches of a log, as far as formulas see them. */
export interface Rows {
  search: Column;
  price: Float64Array;
  /** Where each row's own price has been moved: the prices that its rivals keep. */
  listedPrice?: Float64Array;
  /** The file's columns. */
  source: Table;
}

/** How a formula reads one of the file's columns. */
export interface Input {
  column: string;
  asNumber: boolean;
  /** Whether a missing value in it leaves the result missing. */
  isNeeded: boolean;
  /** Whether the result varies within a search if the column does. */
  byRow: boolean;
}

export interface Formula {
  compute(rows: Rows, valueOf: (formula: Formula) => Column): Column;
  inputs: Input[];
  /** Set if the formula is just this column, which may hold numbers or text. */
  column?: string;
  /** Whether that column holds ids or categories. */
  isLabel?: boolean;
  isText?: boolean;
  operands?: Formula[];
  /** How many operations deep it is, with the features that it builds on. */
  depth?: number;
  comparison?: Comparison;
  /** Whether it is an unnamed part of one other formula, which may write over its values. */
  isPart?: boolean;
  comparesInList?: boolean;
  /** Whether it compares prices by a function of the whole list, in which one cannot move alone. */
  movesWithRivals?: boolean;
  /** Whether it jumps at some prices, as `price < 50` does. */
  stepsInPrice?: boolean;
  /** How it follows the row's own price: as its log, as that over the list's spread, or otherwise. */
  price?: "log" | "spread" | "other";
}

const MAX_DEPTH = 1000;
const MAX_INPUTS = 1000;
const ORDERINGS = ["<", "<=", ">", ">="];

export function configError(problem: string): TwosidedError {
  return new TwosidedError("invalid-option", problem);
}

/** Computes formulas for these rows, each once. Numbers come as a Float64Array. */
export function evaluator(rows: Rows): (formula: Formula) => Column {
  const computed = new Map<Formula, Column>();
  return function valueOf(formula) {
    if (formula.isPart) return formula.compute(rows, valueOf);
    if (!computed.has(formula)) computed.set(formula, formula.compute(rows, valueOf));
    return computed.get(formula) as Column;
  };
}

export function columnFormula(column: string): Formula {
  return {
    column,
    inputs: [{ column, asNumber: false, isNeeded: true, byRow: true }],
    compute({ source }) {
      const values = source[column];
      const isCompact =
        ArrayBuffer.isView(values) &&
        !(values instanceof Float64Array) &&
        typeof values[0] !== "bigint";
      return isCompact ? new Float64Array(values as ArrayLike<number>) : values;
    },
  };
}

export function constant(value: number | string): Formula {
  const isText = typeof value === "string";
  return {
    inputs: [],
    isText,
    isPart: true,
    compute: ({ price: { length } }) =>
      isText ? new Array(length).fill(value) : new Float64Array(length).fill(value),
  };
}

/** A column of labels stays as it is spelt, and is converted where a number is needed. */
function numbersOf({ column = "" }: Formula, values: Column): Float64Array {
  return numberColumn({ [column]: values }, column, { allowMissing: true, allowInfinite: true });
}

export function asNumber(formula: Formula): Formula {
  if (formula.column === undefined) return formula;
  return { ...formula, compute: (_, valueOf) => numbersOf(formula, valueOf(formula)) };
}

/** The inputs of a formula that is used as a number. */
export function numericInputs({ isText, column, inputs }: Formula): Input[] {
  if (isText) throw configError("it gives text where a number is needed");
  return column === undefined ? inputs : [{ ...inputs[0], asNumber: true }];
}

/** Counterfactuals move prices, and can follow only a price feature plus terms that do not move. */
function priceRole(operation: Operation, [first, second, ...others]: Formula[]): Formula["price"] {
  if (![first, second, ...others].some((argument) => argument?.price)) return undefined;
  if (operation === FUNCTIONS.log && first.column !== undefined) return "log";
  if ([BINARY["+"], BINARY["-"]].includes(operation) && !second.price) return first.price;
  return operation === BINARY["+"] && !first.price ? second.price : "other";
}

export function applied(operation: Operation, operands: Formula[]): Formula {
  const { takes, givesText, handlesMissing, overList } = operation;
  const isChoice = takes.length === 3;
  const inputs = operands.flatMap((operand, i) =>
    (takes[i] === "number" ? numericInputs(operand) : operand.inputs).map((input) => ({
      ...input,
      isNeeded: input.isNeeded && !handlesMissing && !(isChoice && i > 0),
      byRow: input.byRow && overList !== "summarises",
    })),
  );
  // Without repeats, or features that build on one another would double the list at each step.
  const keyOf = ({ asNumber, isNeeded, byRow, column }: Input): string =>
    `${+asNumber}${+isNeeded}${+byRow}${column}`;
  const distinct = [...new Map(inputs.map((input) => [keyOf(input), input])).values()];
  const depth = 1 + Math.max(...operands.map((operand) => operand.depth ?? 0));
  if (depth > MAX_DEPTH || distinct.length > MAX_INPUTS) {
    const problem = `with the features that it builds on, it is over ${MAX_DEPTH} operations deep, or reads over ${MAX_INPUTS} columns`;
    throw new TwosidedError("too-large", problem);
  }
  return {
    compute({ search }, valueOf) {
      const values = operands.map((operand, i) =>
        takes[i] === "number" ? numbersOf(operand, valueOf(operand)) : valueOf(operand),
      );
      const spare = values.find(
        (column, i) => operands[i].isPart && column instanceof Float64Array,
      );
      return operation.apply(values, search, spare as Float64Array | undefined);
    },
    isPart: true,
    inputs: distinct,
    operands,
    depth,
    isText: givesText,
    comparesInList: overList === "compares" || operands.some((operand) => operand.comparesInList),
    movesWithRivals: operands.some(
      (operand) => operand.movesWithRivals || (overList && operand.price),
    ),
    stepsInPrice: operands.some(
      (operand) => operand.stepsInPrice || (operation.jumps && operand.price),
    ),
    price: priceRole(operation, operands),
  };
}

function find(operations: Record<string, Operation>, name: string): Operation {
  if (Object.hasOwn(operations, name)) return operations[name];
  throw configError(`"${name}" is none of ${Object.keys(operations).join(" ")}`);
}

function literalOf(expression: jsep.Expression): Literal | undefined {
  const node = expression as jsep.CoreExpression;
  if (
    node.type === "UnaryExpression" &&
    node.operator === "-" &&
    typeof node.argument.value === "number"
  )
    return { spelling: `-${node.argument.raw}`, isText: false };
  if (node.type !== "Literal" || node.value === null) return undefined;
  return typeof node.value === "string"
    ? { spelling: node.value.normalize(), isText: true }
    : { spelling: node.raw, isText: false };
}

/** Parses a formula. `lookUp` gives the feature or column of a name. */
export function parseFormula(text: string, lookUp: (name: string) => Formula): Formula {
  function binary({ operator, left, right }: jsep.BinaryExpression): Formula {
    const operation = find(BINARY, operator);
    const operands = [left, right].map(build);
    const literals = [left, right].map(literalOf);
    const side = literals.findLastIndex(Boolean);
    if (side < 0 || !(isEquality({ operator }) || ORDERINGS.includes(operator)))
      return applied(operation, operands);
    const operand = operands[1 - side];
    const comparison = { ...(literals[side] as Literal), operator, operand };
    const formula = isEquality(comparison)
      ? applied(equalTo(comparison), [operand])
      : applied(operation, operands);
    return { ...formula, comparison };
  }
  function build(expression: jsep.Expression): Formula {
    const node = expression as jsep.CoreExpression;
    switch (node.type) {
      case "Identifier":
        return lookUp(node.name);
      case "Literal":
        return constant(typeof node.value === "string" ? node.value : Number(node.value ?? NaN));
      case "UnaryExpression":
        return applied(find(UNARY, node.operator), [build(node.argument)]);
      case "BinaryExpression":
        return binary(node);
      case "ConditionalExpression": {
        const operands = [node.test, node.consequent, node.alternate].map(build);
        return applied(choice(operands.some(({ isText }) => isText)), operands);
      }
      case "CallExpression": {
        const name = String(node.callee.name);
        const [first] = node.arguments;
        if (name === "column" && typeof first?.value === "string") return lookUp(first.value);
        const operation = find(FUNCTIONS, name);
        if (node.arguments.length !== operation.takes.length)
          throw configError(`${name} takes ${operation.takes.length} argument(s)`);
        return applied(operation, node.arguments.map(build));
      }
      default:
        throw configError(
          'it is not one formula. For a name with spaces or dots, write column("a b")',
        );
    }
  }
  const formula = build(jsep(text));
  return formula.isPart ? { ...formula, isPart: false } : formula;
}
