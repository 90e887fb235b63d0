import type { FeatureColumn } from "../data/columns";
import { Locator } from "../data/locator";
import { ProgramWriter, runProgram, type Program, type Test } from "../simd/program";
import { addLinearScores } from "./linear-trees";
import { branchesOf, isLinear, type Branch, type Tree } from "./tree";

/** Turns one feature into byte codes, with 0 for missing. */
interface Coder {
  feature: number;
  write(values: FeatureColumn, first: number, size: number, codes: Uint8Array): void;
}

/** A byte tells this many thresholds or categories apart. A feature with more gets several coders. */
const PER_CODER = 254;
const coderAt = (place: number): number => Math.floor(place / PER_CODER);
const codeAt = (place: number): number => (place % PER_CODER) + 1;

function thresholdCoder(feature: number, thresholds: Float64Array): Coder {
  const locator = new Locator(thresholds);
  return {
    feature,
    write: (values, first, size, codes) => locator.locate(values, first, size, codes),
  };
}

function categoryCoder(feature: number, categories: Float64Array): Coder {
  const codeOf = new Map([
    [NaN, 0],
    ...Array.from(categories, (category, index) => [category, index + 1] as const),
  ]);
  return {
    feature,
    write(values, first, size, codes) {
      for (let i = 0; i < size; i++) codes[i] = codeOf.get(Math.trunc(values[first + i])) ?? 255;
    },
  };
}

/** Trees compiled for scoring. */
export class Scorer {
  private readonly coders: Coder[] = [];
  private readonly program: Program;
  /** By feature and kind of split: for each threshold or category, `PER_CODER` · coder + its place. */
  private readonly places: Map<number, number>[] = [];
  private readonly linearTrees: Tree[];

  constructor(allTrees: Tree[]) {
    this.linearTrees = allTrees.filter(isLinear);
    const trees = allTrees.filter((tree) => !isLinear(tree));
    const branches: Branch[] = [];
    for (const tree of trees) branchesOf(tree, branches);
    branches.forEach((branch) => {
      const places = this.placesFor(branch);
      if (!branch.categories) places.set(branch.threshold, 0);
      else for (const category of branch.categories) places.set(category, 0);
    });
    this.places.forEach((places, kind) => {
      const keys = Float64Array.from(places.keys()).sort();
      keys.forEach((key, index) => places.set(key, this.coders.length * PER_CODER + index));
      // NaN is no category; its place marks the feature's first coder.
      places.set(NaN, this.coders.length * PER_CODER);
      for (let first = 0; first < Math.max(1, keys.length); first += PER_CODER) {
        this.coders.push(
          (kind & 1 ? categoryCoder : thresholdCoder)(
            kind >> 1,
            keys.slice(first, first + PER_CODER),
          ),
        );
      }
    });
    const writer = new ProgramWriter((branch) => this.testsFor(branch));
    for (const tree of trees) writer.add(tree);
    this.program = writer.finish();
  }

  /** Adds the trees' values to `scores`. */
  addScores(columns: FeatureColumn[], scores: Float64Array): void {
    const { coders } = this;
    runProgram(
      this.program,
      (coder, first, size, codes) =>
        coders[coder].write(columns[coders[coder].feature], first, size, codes),
      scores,
      0,
      scores.length,
    );
    if (this.linearTrees.length > 0) addLinearScores(this.linearTrees, columns, scores);
  }

  private placesFor({ feature, categories }: Branch): Map<number, number> {
    return (this.places[2 * feature + (categories ? 1 : 0)] ??= new Map());
  }

  private testsFor(branch: Branch): Test[] {
    const { threshold, categories, missingLeft } = branch;
    const places = this.placesFor(branch);
    if (!categories) {
      const place = places.get(threshold) as number;
      return [
        { column: coderAt(place), first: +!missingLeft, count: codeAt(place) + +missingLeft },
      ];
    }
    const byColumn = new Map([[coderAt(places.get(NaN) as number), missingLeft ? [0] : []]]);
    for (const category of categories) {
      const place = places.get(category) as number;
      const column = coderAt(place);
      const code = codeAt(place);
      if (!byColumn.get(column)?.push(code)) byColumn.set(column, [code]);
    }
    return [...byColumn].map(([column, codes]) => ({ column, codes }));
  }
}
