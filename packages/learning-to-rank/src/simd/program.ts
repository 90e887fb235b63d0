// Trees as straight-line programs over byte codes. Each row carries a one-byte id, which starts at 0.
// A move gives a new id to the rows that have a certain id and pass a test; after a page of moves,
// the id picks the row's value. Nothing branches on the data, so 16 rows move in one instruction.
import { isLeaf, type Branch, type Tree } from "../model/tree";
import { kernels, scratch } from "./scratch";

/** Passed by the listed codes, or by the `count` (under 256) from `first`, wrapping from 255 to 0. */
export type Test = { column: number } & ({ codes: number[] } | { first: number; count: number });

/** A row goes left if it passes any of the tests. */
export type Rule = (branch: Branch) => Test[];

export interface Program {
  /** For each page: its number of moves, its first value, and three words for each move. */
  words: Int32Array;
  /** 256 bits for each list of codes. */
  sets: Uint8Array;
  values: Float64Array;
  /** The columns that it reads. */
  columns: number[];
}

/** Rows taken at a time. It is an odd number of cache lines, so that columns do not collide. */
const TILE = 65 * 64;
/** Ids 0 and 1 take turns on the path to a page's top, and rows that leave the path get this one. */
const OFF_PAGE = 2;
const LEAVES_PER_PAGE = 254;

function countLeaves(tree: Tree): number {
  return isLeaf(tree) ? 1 : countLeaves(tree.left) + countLeaves(tree.right);
}

export class ProgramWriter {
  private readonly words: number[] = [];
  private readonly sets: number[] = [];
  private readonly values: number[] = [];
  private readonly columns: number[] = [];
  /** By column: its place among those read. */
  private readonly places: number[] = [];

  /** @param wordOf gets where each branch's first move starts */
  constructor(
    private readonly rule: Rule,
    private readonly wordOf?: Map<Branch, number>,
  ) {}

  /** Adds a tree. One with too many leaves for a byte has subtrees cut off into pages of their own. */
  add(root: Tree): this {
    const cut = new Set<Tree>();
    const path: Tree[] = [];
    const prune = (tree: Tree): number => {
      if (isLeaf(tree)) return 1;
      path.push(tree);
      const sizes = [prune(tree.left), prune(tree.right)];
      while (sizes[0] + sizes[1] > LEAVES_PER_PAGE) {
        const side = +(sizes[1] > sizes[0]);
        const subtree = side === 0 ? tree.left : tree.right;
        this.writePage([...path, subtree], cut);
        cut.add(subtree);
        sizes[side] = 1;
      }
      path.pop();
      return sizes[0] + sizes[1];
    };
    if (countLeaves(root) > LEAVES_PER_PAGE) prune(root);
    this.writePage([root], cut);
    return this;
  }

  finish(): Program {
    return {
      words: new Int32Array(this.words),
      sets: new Uint8Array(this.sets),
      values: new Float64Array(this.values),
      columns: this.columns,
    };
  }

  private writePage(path: Tree[], cut: Set<Tree>): void {
    const { words, values } = this;
    const header = words.length;
    const first = values.length;
    words.push(0, first);
    values.push(0, 0, 0);
    let top = 0;
    for (let depth = 0; depth + 1 < path.length; depth++) {
      const branch = path[depth] as Branch;
      const isLeft = branch.left === path[depth + 1];
      const tests = this.rule(branch);
      this.move(tests, top, isLeft ? 1 - top : OFF_PAGE);
      if (!isLeft) continue;
      this.move([{ column: tests[0].column, codes: [...Array(256).keys()] }], top, OFF_PAGE);
      top = 1 - top;
    }
    const place = (tree: Tree, id: number): void => {
      if (isLeaf(tree)) values[first + id] = tree.value;
      else if (!cut.has(tree)) {
        this.wordOf?.set(tree, words.length);
        const leftId = values.push(0) - 1 - first;
        this.move(this.rule(tree), id, leftId);
        place(tree.left, leftId);
        place(tree.right, id);
      }
    };
    place(path[path.length - 1], top);
    words[header] = (words.length - header - 2) / 3;
  }

  private move(tests: Test[], from: number, to: number): void {
    for (let i = 0; i < tests.length; i++) {
      const test = tests[i];
      const place = (this.places[test.column] ??= this.columns.push(test.column) - 1);
      const ids = (from << 16) | ((from ^ to) << 24);
      if ("codes" in test) {
        const set = this.sets.push(...new Uint8Array(32)) - 32;
        for (const code of test.codes) this.sets[set + (code >> 3)] |= 1 << (code & 7);
        this.words.push(place * TILE, ids, set);
      } else {
        // The kernel compares signed bytes, so the run of codes is shifted to start at −128.
        this.words.push(
          place * TILE,
          ids | ((128 - test.first) & 255) | ((test.count ^ 128) << 8),
          -1,
        );
      }
    }
  }
}

/** Writes a column's codes for `size` rows from `first`. */
export type CodeReader = (column: number, first: number, size: number, codes: Uint8Array) => void;

/**
 * Adds a program's values to `scores[from]` to `scores[to − 1]`.
 * @param counts as long as the words; gets, where each move starts, the rows that it moved
 */
export function runProgram(
  program: Program,
  read: CodeReader,
  scores: Float64Array,
  from: number,
  to: number,
  counts?: Int32Array,
): void {
  const memory = scratch({
    words: [Int32Array, program.words.length],
    sets: [Uint8Array, program.sets.length],
    values: [Float64Array, program.values.length],
    codes: [Uint8Array, program.columns.length * TILE],
    scores: [Float64Array, TILE],
    ids: [Uint8Array, 64],
    counts: [Int32Array, counts?.length ?? 0],
  });
  memory.words.set(program.words);
  memory.sets.set(program.sets);
  memory.values.set(program.values);
  memory.counts.fill(0);
  const columns = program.columns.map((_, place) => memory.codes.subarray(place * TILE));
  for (let first = from; first < to; first += TILE) {
    const size = Math.min(TILE, to - first);
    program.columns.forEach((column, place) => read(column, first, size, columns[place]));
    memory.scores.set(scores.subarray(first, first + size));
    kernels().route(
      memory.words.byteOffset,
      memory.words.byteOffset + program.words.byteLength,
      memory.sets.byteOffset,
      memory.values.byteOffset,
      memory.codes.byteOffset,
      size,
      memory.scores.byteOffset,
      memory.ids.byteOffset,
      counts ? memory.counts.byteOffset : 0,
    );
    scores.set(memory.scores.subarray(0, size), first);
  }
  counts?.set(memory.counts.subarray(0, counts.length));
}
