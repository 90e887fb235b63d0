import type { Provenance, TableInput } from "@twosided/core-math";
import { fitCostCurve, type CostCurveFit, type CostCurveOptions } from "./curve";

export interface CostTableRow {
  model: "pooled" | "by class";
  term: string;
  estimate: number | null;
  /** Null for the statistics that follow the coefficients. */
  stdError: number | null;
}

export interface CostTable {
  pooled: CostCurveFit;
  byClass: CostCurveFit;
  rows: CostTableRow[];
  provenance: Provenance;
}

function rowsOf(
  model: CostTableRow["model"],
  { coefficients, summary, classes }: CostCurveFit,
): CostTableRow[] {
  const strengths = classes.flatMap(({ firstStageF }) => firstStageF ?? []);
  const statistics = {
    Observations: summary?.observations,
    "Degrees of freedom": summary?.degreesOfFreedom,
    RMSE: summary?.rmse,
    "R²": summary?.rSquared,
    "Adjusted R²": summary?.adjustedRSquared,
    "Least first-stage F": strengths.length > 0 ? Math.min(...strengths) : null,
  };
  return [
    ...coefficients.map((coefficient) => ({ model, ...coefficient })),
    ...Object.entries(statistics).map(([term, estimate = null]) => ({
      model,
      term,
      estimate,
      stdError: null,
    })),
  ];
}

/** Kaye's Table 7.5: one cost curve for all classes, beside one for each. */
export async function fitCostTable(
  data: TableInput,
  options: Omit<CostCurveOptions, "pooled"> & { class: string },
): Promise<CostTable> {
  const pooled = await fitCostCurve(data, { ...options, pooled: true });
  const byClass = await fitCostCurve(data, options);
  return {
    pooled,
    byClass,
    rows: [...rowsOf("pooled", pooled), ...rowsOf("by class", byClass)],
    provenance: byClass.provenance,
  };
}
