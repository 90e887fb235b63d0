import { sum, type CoefficientWithStatus } from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";
import { tasteRule } from "../likelihood/draws";

import type { Estimation, Optimum } from "./estimation";
import { diagnoseQuality, isPriceConfounded } from "./quality-diagnostics";
import type { Prepared } from "./prepare";
import type { Diagnostics } from "./result";
import type { Uncertainty } from "./uncertainty";

/** A standard error above this share of λ marks the ridge. */
const RIDGE_ERROR = 0.25;
/** An implied click rate below this is hardly to be believed. */
const MIN_CLICK_RATE = 1e-3;

export function tabulateCoefficients(
  { layout, quality }: Estimation,
  { values, coordinates, atBound }: Optimum,
  { unidentified }: Uncertainty,
  covariance: number[][],
): CoefficientWithStatus[] {
  return layout.parameters.map(({ term, kind }, i) => {
    const position = coordinates.freedom.free.indexOf(i);
    let status: CoefficientWithStatus["status"] = unidentified.includes(i)
      ? "unidentified"
      : "estimated";
    if (kind === "price" && isPriceConfounded(quality)) status = "unidentified";
    if (position < 0 || atBound[position]) status = position < 0 ? "fixed" : "boundary";
    const stdError = status === "estimated" ? Math.sqrt(covariance[i][i]) : NaN;
    return { term, estimate: values[i], stdError, status };
  });
}

export interface Findings extends Prepared {
  optima: Optimum[];
  uncertainty: Uncertainty;
  coefficients: CoefficientWithStatus[];

  isNormalised: boolean;
}

export function diagnose(estimation: Estimation, findings: Findings): Diagnostics {
  const { settings, state, layout, iterations } = estimation;
  const { optima, uncertainty, coefficients, sampling, setAside } = findings;
  const [optimum] = optima;
  const { weight } = state.actions;
  const named = (status: CoefficientWithStatus["status"]): string =>
    coefficients.flatMap((row) => (row.status === status ? [`"${row.term}"`] : [])).join(", ");
  const lambda = coefficients.find((_, i) => layout.parameters[i].kind === "lambda");
  const price = coefficients.find((_, i) => layout.parameters[i].kind === "price");
  const ridge =
    sampling !== "complete" &&
    settings.clickRate === undefined &&
    lambda !== undefined &&
    lambda.status !== "fixed" &&
    (lambda.status !== "estimated" || lambda.stdError > RIDGE_ERROR * lambda.estimate);
  const impliedClickRate = optimum.sums.totals[1] / optimum.sums.totals[2];
  const { warnings: qualityWarnings, ...ofQuality } = diagnoseQuality(estimation, optimum);
  const warnings = [
    !optimum.converged && "The optimiser did not converge: these are not the estimates.",
    !uncertainty.isMaximum &&
      "The Hessian is not that of a maximum, so there are no standard errors.",
    sampling === "clicks" &&
      "No search is without a click, so the likelihood is conditioned on one.",
    sampling === "clicks-and-bookings" &&
      "The likelihood is conditioned on a click, and for searches in default order on whether they booked.",
    ridge &&
      'Without clickless searches, λ and the scale of utility are barely identified. Rely on coefficients over λ, or give a "clickRate", or fix "lambda".',
    impliedClickRate < MIN_CLICK_RATE &&
      `The fit implies that fewer than one search in ${1 / MIN_CLICK_RATE} has a click, so do not rely on its search costs. Condition predictions on a click, or give a "clickRate".`,
    named("boundary") && `On a boundary, with no standard error: ${named("boundary")}.`,
    named("unidentified") && `The data do not identify ${named("unidentified")}.`,
    price &&
      price.estimate >= 0 &&
      "The price coefficient is not negative, so nothing has a value in money.",
    ...qualityWarnings,
    setAside > 0 && `${setAside} searches were out of range, and were set aside.`,
    weight.some((value) => value !== weight[0]) &&
      `The weights leave an effective sample of ${Math.round(sum(weight) ** 2 / dot(weight, weight))} searches.`,
    uncertainty.unconverged > 0 &&
      `${uncertainty.unconverged} bootstrap replicates did not converge.`,
    settings.estimator !== "exact" && "The likelihood is simulated, so the estimates are biased.",
    findings.isNormalised &&
      "The terms add up to a constant, so the outside option is set to zero.",
    state.design.slot !== null &&
      !findings.hasRandomOrder &&
      "No search is marked as in random order, so slot effects may reflect what the platform knew.",
  ];
  const { integration } = optimum.pass;
  return {
    searches: state.conditions.length,
    setAside,
    starts: optima.map(({ sums }) => sums.totals[0]),
    sampling,
    ridge,
    impliedClickRate,
    standardErrors: uncertainty.method,
    iterations,
    integration,
    draws: tasteRule(integration, layout.random.length).count,
    ...ofQuality,
    warnings: warnings.filter(
      (warning) => typeof warning === "string" && warning !== "",
    ) as string[],
  };
}
