import type { Bibliography } from "@twosided/core-math/internal";

/** The sources of this package's algorithms. Results carry the entries that they cite. */
export const PAPERS = {
  kaye2025: {
    type: "misc",
    author: "Kaye, Aaron P.",
    title:
      "The Personalization Paradox: Welfare Effects of Personalized Recommendations in Two-Sided Digital Markets",
    howpublished: "Talk at the 17th Digital Economics Conference, Toulouse School of Economics",
    year: 2025,
  },
} satisfies Bibliography;
