// How well each search model fits the real files. With `starts`, also from random starts.
import { fitSearchDemand } from "../dist/index.js";
import { readData, realFiles, trialCost } from "../test/shared-data.js";

export default async function real(starts = 1) {
  for (const { name, visible } of realFiles) {
    const log = await readData(`search/${name}.csv.gz`);
    for (const errors of ["normal", "gumbel"]) {
      const model = { price: "logPrice", slot: "slot", visible, errors };
      const fit = await fitSearchDemand(log, { ...model, searchCost: trialCost, starts });
      const { slots, chiSquared } = (await fitSearchDemand(log, model)).fitBySlot(log);
      const gap = fit.logLikelihood - fit.diagnostics.starts.at(-1);
      console.log(
        `${name}, ${errors}: log-likelihood ${fit.logLikelihood.toFixed(2)}, converged ${fit.converged};`,
        `worst start ${gap.toExponential(1)} lower; by default, χ² ${chiSquared.toFixed(1)} on ${slots.length} slots`,
      );
    }
  }
}
