import type { Kernel } from "@twosided/core-math";
import { gradientStep } from "./gradients";
import { histogramStep } from "./histogram";
import { partitionStep } from "./partition";
import { shiftPositions, sumPositions } from "./position-bias";
import { addSlopeSteps } from "./price-sums";
import { pack } from "./quantise";
import { splitStep } from "./split-step";
import { addTree } from "./update";
import { ORDER, rowsOfPart, type Workspace } from "./workspace";

export const STEP = { gradients: 0, pack: 1, histogram: 2, splits: 3, partition: 4, update: 5 };

/** The steps of boosting that threads share. */
export const boostingKernel: Kernel<Workspace> = {
  name: "boosting",
  prepare(work) {
    const steps: ((chunk: number) => void)[] = [];
    steps[STEP.gradients] = gradientStep(work);
    steps[STEP.pack] = (part) => {
      work.partSums[part] = pack(work, part);
      sumPositions(work, part);
    };
    steps[STEP.histogram] = histogramStep(work);
    steps[STEP.splits] = splitStep(work);
    steps[STEP.partition] = partitionStep(work);
    steps[STEP.update] = (part) => {
      if (work.orders[ORDER.price] < 0) {
        addTree(work, part, work.scores);
        shiftPositions(work, part);
      } else {
        // The derivatives are spent by now, so their array can hold the tree's values.
        addTree(work, part, work.packed.fill(0, ...rowsOfPart(work, part)));
        addSlopeSteps(work, part);
      }
    };
    return (step, chunk) => steps[step](chunk);
  },
};
