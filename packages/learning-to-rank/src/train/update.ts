import { CODES } from "../data/bundles";
import { branchesOf, type Branch, type Tree } from "../model/tree";
import { ProgramWriter, runProgram, type Test } from "../simd/program";
import { MOVE, ORDER, rowsOfPart, type Workspace } from "./workspace";

/** The test for a split's table of codes: a run if it is one, since runs are quicker to test. */
function testOf(column: number, goesLeft: Uint8Array): Test {
  const first = goesLeft.indexOf(1);
  const count = goesLeft.lastIndexOf(1) + 1 - first;
  const gap = goesLeft.indexOf(0, first);
  if (count < CODES && gap >= first + count) return { column, first, count };
  const codes = [];
  for (let code = first; code < first + count; code++) if (goesLeft[code]) codes.push(code);
  return { column, codes };
}

/** Adds the finished tree's values to a part of `sums`, and counts its rows in each leaf. */
export function addTree(work: Workspace, part: number, sums: Float64Array): void {
  const { data, moves, goesLeft, settings } = work;
  const leafCount = work.orders[ORDER.child] + 1;
  // The tree is rebuilt from its splits, last first. A branch's `feature` is its split's number.
  const subtrees: Tree[] = Array.from(work.leafValues.subarray(0, leafCount), (value) => ({
    value,
    cover: 0,
  }));
  for (let child = leafCount - 1; child > 0; child--) {
    const parent = moves[child * MOVE.size + MOVE.parent];
    subtrees[parent] = { feature: child, left: subtrees[parent], right: subtrees[child] } as Branch;
  }
  const rule = ({ feature: child }: Branch): Test[] => [
    testOf(
      moves[child * MOVE.size + MOVE.column],
      goesLeft.subarray(child * CODES, (child + 1) * CODES),
    ),
  ];
  const wordOf = new Map<Branch, number>();
  const program = new ProgramWriter(rule, wordOf).add(subtrees[0]).finish();
  const counts = new Int32Array(program.words.length);
  const [from, to] = rowsOfPart(work, part);
  runProgram(
    program,
    (column, first, size, codes) => codes.set(data.columns[column].subarray(first, first + size)),
    sums,
    from,
    to,
    counts,
  );
  // A split leaves the rows that it moved with its parent, and gives the others to its child.
  const leafCounts = work.leafCounts.subarray(part * settings.leaves).fill(to - from, 0, 1);
  for (const [{ feature: child }, word] of [...wordOf].sort(([a], [b]) => a.feature - b.feature)) {
    const parent = moves[child * MOVE.size + MOVE.parent];
    leafCounts[child] = leafCounts[parent] - counts[word];
    leafCounts[parent] = counts[word];
  }
}

/** Sets each branch's cover to the sum of its leaves'. */
export function addUpCovers(tree: Tree): Tree {
  for (const branch of branchesOf(tree).reverse())
    branch.cover = branch.left.cover + branch.right.cover;
  return tree;
}
