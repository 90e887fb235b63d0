// Table 7.2.
import type { Block } from "@twosided/report";
import type { StudyResults } from "../study";
import { figure, grid } from "./blocks";
import { CONTROLS } from "./config";

/** A heading; or the slides' label, our term, and the slides' estimate. */
type Line = string | [label: string, term: string, kaye: number];

function pieces(prefix: string, estimates: number[]): Line[] {
  return estimates.map((kaye, k) => [`  Spline ${k + 1}`, `${prefix}${k + 1}`, kaye]);
}

const UTILITY: Line[] = [
  ["Outside option", "outside", 1.9],
  ["Price ($100s) ρ", "rho", -1.76],
  ["Match quality split λ", "lambda", 0.28],
  "Visible features",
  ["  3 star", "threeStars", 0.3],
  ["  4 star", "fourStars", 0.54],
  ["  5 star", "fiveStars", 0.48],
  ["  Non-star", "unrated", 0.31],
  ["  2 star brand", "twoStarBrand", -0.16],
  ["  3 star brand", "threeStarBrand", -0.28],
  ["  4 star brand", "fourStarBrand", 0.03],
  ["  5 star brand", "fiveStarBrand", 0.29],
  "Review score",
  ["  Spline 1: score 1–3", "review_1", -0.51],
  ["  Spline 2: score 3–5", "review_2", 0.04],
  ["  Missing", "unreviewed", -1.4],
  "Hidden: location score 1",
  ...pieces("location1_", [0.52, -0.51, 0.05, 2.61]),
  "Hidden: location score 2",
  ...pieces("location2_", [0.27, 1.5, 0.37]),
  ["  Missing", "noLocation2", 1.64],
];

const SEARCH_COST: Line[] = [
  ["Constant", "searchCost", -1.1],
  "Log slot",
  ...pieces("tau", [0.11, 0.21, 0.37, 0.08]),
];

const RANDOM: Line[] = [
  ["σ² price", "var(price)", 0.72],
  ["σ² inside option", "var(outside)", 0.09],
  ["σ² 1 and 2 star", "var(oneOrTwoStars)", 0.08],
  ["σ² 3 star", "var(threeStars)", 0],
  ["σ² 4 star", "var(fourStars)", 0.01],
  ["σ² 5 star", "var(fiveStars)", 0],
  ["σ² search cost", "var(searchCost)", 0.27],
  ["Covariance of price and search cost", "cov(price,searchCost)", -0.44],
];

function estimatesTable(
  name: string,
  caption: string,
  lines: Line[],
  { demand, paper }: StudyResults,
): Block {
  const found = [...(demand.coefficients ?? []), ...(paper?.parameters ?? [])];
  const cells = lines.map((line) => {
    if (typeof line === "string") return [line];
    const [label, term, kaye] = line;
    const own = found.find((row) => row.term === term);
    const note = own?.status === "estimated" ? "" : (own?.status ?? "not in the fit");
    return [label, figure(kaye, 2), figure(own?.estimate, 2), figure(own?.stdError, 2), note];
  });
  const header = ["Variable", "Kaye", "Ours", "Standard error", ""];
  return grid(`table-7-2-${name}`, caption, header, [
    ...cells,
    ["Status", "", demand.status, demand.status],
  ]);
}

function detailsTable({ demand, paper }: StudyResults): Block {
  const searches = demand.diagnostics?.searches;
  const controls = Object.entries(CONTROLS).map(([label, terms]) => {
    const isFitted = demand.coefficients?.some(({ term }) => Object.hasOwn(terms, term));
    return [`  ${label}`, "yes", isFitted ? "yes" : "no"];
  });
  return grid(
    "table-7-2-details",
    "Estimation details. Our weights are at most 1 and our likelihood is exact, so the two log-likelihoods cannot be compared.",
    ["", "Kaye", "Ours"],
    [
      ["Observations", "2,262", figure(searches, 0)],
      ["Weighted observations", "13,444", figure(demand.weights?.weightedSearches ?? searches, 0)],
      ["Halton draws", "400", figure(paper?.tasteDraws, 0)],
      ["Smoothing term ω", "0.2", "–"],
      ["Grid points", "1,692", "–"],
      ["Log-likelihood", "-85,028", figure(demand.logLikelihood, 0)],
      ["Additional controls"],
      ...controls,
    ],
  );
}

export function demandTables(results: StudyResults): Block[] {
  const rho = "ρ is the mean log of the sensitivity to price, and not a slope.";
  const slopes =
    "Each of our spline coefficients is the slope of one piece. His may be heights at the knots, since the slides speak of B-splines.";
  const changes = "Each spline coefficient is a change of slope, as in the slides' formula.";
  return [
    estimatesTable("utility", `Utility parameters. ${rho} ${slopes}`, UTILITY, results),
    estimatesTable("search-cost", `Search cost parameters. ${changes}`, SEARCH_COST, results),
    estimatesTable(
      "random",
      "Random coefficients. A variance on the boundary was estimated at zero.",
      RANDOM,
      results,
    ),
    detailsTable(results),
  ];
}
