import type { Bibliography } from "@twosided/core-math/internal";

/** The sources of this package's algorithms. Results carry the entries that they cite. */
export const PAPERS = {
  chen2022: {
    type: "article",
    author: "Chen, Xi and Simchi-Levi, David and Wang, Yining",
    title: "Privacy-Preserving Dynamic Personalized Pricing with Demand Learning",
    journal: "Management Science",
    volume: 68,
    number: 7,
    pages: "4878--4898",
    year: 2022,
    url: "https://arxiv.org/abs/2009.12920",
  },
  kaye2025: {
    type: "misc",
    author: "Kaye, Aaron P.",
    title:
      "The Personalization Paradox: Welfare Effects of Personalized Recommendations in Two-Sided Digital Markets",
    howpublished: "Talk at the 17th Digital Economics Conference, Toulouse School of Economics",
    year: 2025,
  },
  xu2022: {
    type: "inproceedings",
    author:
      "Xu, Renzhe and Zhang, Xingxuan and Li, Bo and Zhang, Yafeng and Chen, Xiaolong and Cui, Peng",
    title: "Product Ranking for Revenue Maximization with Multiple Purchases",
    booktitle: "Advances in Neural Information Processing Systems",
    year: 2022,
    url: "https://arxiv.org/abs/2210.08268",
  },
} satisfies Bibliography;
