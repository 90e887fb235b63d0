import type { Bibliography } from "@twosided/core-math/internal";

/** The sources of this package's algorithms. Results carry the entries that they cite. */
export const PAPERS = {
  basmann1957: {
    type: "article",
    author: "Basmann, R. L.",
    title:
      "A Generalized Classical Method of Linear Estimation of Coefficients in a Structural Equation",
    journal: "Econometrica",
    volume: 25,
    number: 1,
    pages: "77--83",
    year: 1957,
  },
  berry1995: {
    type: "article",
    author: "Berry, Steven and Levinsohn, James and Pakes, Ariel",
    title: "Automobile Prices in Market Equilibrium",
    journal: "Econometrica",
    volume: 63,
    number: 4,
    pages: "841--890",
    year: 1995,
    doi: "10.2307/2171802",
  },
  kaye2025: {
    type: "misc",
    author: "Kaye, Aaron P.",
    title:
      "The Personalization Paradox: Welfare Effects of Personalized Recommendations in Two-Sided Digital Markets",
    howpublished: "Talk at the 17th Digital Economics Conference, Toulouse School of Economics",
    year: 2025,
  },
} satisfies Bibliography;
