import type { Bibliography } from "@twosided/core-math/internal";

/** The sources of this package's algorithms. Results carry the entries that they cite. */
export const PAPERS = {
  balle2018: {
    type: "inproceedings",
    author: "Balle, B. and Wang, Y.-X.",
    title:
      "Improving the Gaussian Mechanism for Differential Privacy: Analytical Calibration and Optimal Denoising",
    booktitle: "Proceedings of the 35th International Conference on Machine Learning",
    pages: "394--403",
    year: 2018,
  },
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
  jagielski2020: {
    type: "inproceedings",
    author: "Jagielski, Matthew and Ullman, Jonathan and Oprea, Alina",
    title: "Auditing Differentially Private Machine Learning: How Private is Private SGD?",
    booktitle: "Advances in Neural Information Processing Systems",
    volume: 33,
    pages: "22205--22216",
    year: 2020,
  },
  karney2016: {
    type: "article",
    author: "Karney, Charles F. F.",
    title: "Sampling Exactly from the Normal Distribution",
    journal: "ACM Transactions on Mathematical Software",
    volume: 42,
    number: 1,
    pages: "3:1--14",
    year: 2016,
    doi: "10.1145/2710016",
  },
  wangFairness: {
    type: "misc",
    author: "Wang, Yining",
    title: "Privacy and Fairness in Data-driven Personalized Revenue Management",
    howpublished: "Slides of a talk",
  },
} satisfies Bibliography;
