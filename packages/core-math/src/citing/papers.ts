/** A BibTeX entry. Authors are written "Family, Given", and joined by " and ". */
export interface Reference {
  type: "article" | "incollection" | "inproceedings" | "techreport" | "misc";
  author: string;
  title: string;
  year?: number;
  [field: string]: string | number | undefined;
}

const NEURIPS = "Advances in Neural Information Processing Systems";

/** Saved results name their papers by these keys, so a key is never renamed or removed. */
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
  basmann1957: {
    type: "article",
    author: "Basmann, R. L.",
    title:
      "A Generalized Classical Method of Linear Estimation of Coefficients in a Structural Equation",
    ...inJournal("Econometrica", 25, 1, "77--83", 1957),
  },
  beggs1981: {
    type: "article",
    author: "Beggs, S. and Cardell, S. and Hausman, J.",
    title: "Assessing the Potential Demand for Electric Cars",
    ...inJournal("Journal of Econometrics", 17, 1, "1--19", 1981),
  },
  berry1995: {
    type: "article",
    author: "Berry, Steven and Levinsohn, James and Pakes, Ariel",
    title: "Automobile Prices in Market Equilibrium",
    ...inJournal("Econometrica", 63, 4, "841--890", 1995),
    doi: "10.2307/2171802",
  },
  burges2010: {
    type: "techreport",
    author: "Burges, Christopher J. C.",
    title: "From RankNet to LambdaRank to LambdaMART: An Overview",
    institution: "Microsoft Research",
    number: "MSR-TR-2010-82",
    year: 2010,
  },
  chen2016: {
    type: "inproceedings",
    author: "Chen, Tianqi and Guestrin, Carlos",
    title: "XGBoost: A Scalable Tree Boosting System",
    booktitle:
      "Proceedings of the 22nd ACM SIGKDD International Conference on Knowledge Discovery and Data Mining",
    pages: "785--794",
    year: 2016,
  },
  chen2022: {
    type: "article",
    author: "Chen, Xi and Simchi-Levi, David and Wang, Yining",
    title: "Privacy-Preserving Dynamic Personalized Pricing with Demand Learning",
    ...inJournal("Management Science", 68, 7, "4878--4898", 2022),
    url: "https://arxiv.org/abs/2009.12920",
  },
  jagielski2020: {
    type: "inproceedings",
    author: "Jagielski, Matthew and Ullman, Jonathan and Oprea, Alina",
    title: "Auditing Differentially Private Machine Learning: How Private is Private SGD?",
    booktitle: NEURIPS,
    volume: 33,
    pages: "22205--22216",
    year: 2020,
  },
  jarvelin2002: {
    type: "article",
    author: "Järvelin, Kalervo and Kekäläinen, Jaana",
    title: "Cumulated Gain-Based Evaluation of IR Techniques",
    ...inJournal("ACM Transactions on Information Systems", 20, 4, "422--446", 2002),
    doi: "10.1145/582415.582418",
  },
  karney2016: {
    type: "article",
    author: "Karney, Charles F. F.",
    title: "Sampling Exactly from the Normal Distribution",
    ...inJournal("ACM Transactions on Mathematical Software", 42, 1, "3:1--14", 2016),
    doi: "10.1145/2710016",
  },
  kaye2025: {
    type: "misc",
    author: "Kaye, Aaron P.",
    title:
      "The Personalization Paradox: Welfare Effects of Personalized Recommendations in Two-Sided Digital Markets",
    howpublished: "Talk at the 17th Digital Economics Conference, Toulouse School of Economics",
    year: 2025,
  },
  ke2017: {
    type: "inproceedings",
    author:
      "Ke, Guolin and Meng, Qi and Finley, Thomas and Wang, Taifeng and Chen, Wei and Ma, Weidong and Ye, Qiwei and Liu, Tie-Yan",
    title: "LightGBM: A Highly Efficient Gradient Boosting Decision Tree",
    booktitle: NEURIPS,
    volume: 30,
    year: 2017,
  },
  lundberg2018: {
    type: "misc",
    author: "Lundberg, Scott M. and Erion, Gabriel G. and Lee, Su-In",
    title: "Consistent Individualized Feature Attribution for Tree Ensembles",
    howpublished: "arXiv:1802.03888",
    year: 2018,
  },
  mcfadden1974: {
    type: "incollection",
    author: "McFadden, Daniel",
    title: "Conditional Logit Analysis of Qualitative Choice Behavior",
    booktitle: "Frontiers in Econometrics",
    editor: "Zarembka, Paul",
    publisher: "Academic Press",
    pages: "105--142",
    year: 1974,
  },
  mcfadden2000: {
    type: "article",
    author: "McFadden, Daniel and Train, Kenneth",
    title: "Mixed MNL Models for Discrete Response",
    ...inJournal("Journal of Applied Econometrics", 15, 5, "447--470", 2000),
  },
  miccibarreca2001: {
    type: "article",
    author: "Micci-Barreca, D.",
    title:
      "A Preprocessing Scheme for High-Cardinality Categorical Attributes in Classification and Prediction Problems",
    ...inJournal("ACM SIGKDD Explorations Newsletter", 3, 1, "27--32", 2001),
  },
  ursu2018: {
    type: "article",
    author: "Ursu, Raluca M.",
    title:
      "The Power of Rankings: Quantifying the Effect of Rankings on Online Consumer Search and Purchase Decisions",
    ...inJournal("Marketing Science", 37, 4, "530--552", 2018),
  },
  ursu2025: {
    type: "article",
    author: "Ursu, Raluca and Seiler, Stephan and Honka, Elisabeth",
    title: "The Sequential Search Model: A Framework for Empirical Research",
    ...inJournal("Quantitative Marketing and Economics", 23, 1, "165--213", 2025),
    doi: "10.1007/s11129-024-09291-2",
  },
  vuong1989: {
    type: "article",
    author: "Vuong, Q. H.",
    title: "Likelihood Ratio Tests for Model Selection and Non-Nested Hypotheses",
    ...inJournal("Econometrica", 57, 2, "307--333", 1989),
  },
  wangFairness: {
    type: "misc",
    author: "Wang, Yining",
    title: "Privacy and Fairness in Data-driven Personalized Revenue Management",
    howpublished: "Slides of a talk",
  },
  weitzman1979: {
    type: "article",
    author: "Weitzman, Martin L.",
    title: "Optimal Search for the Best Alternative",
    ...inJournal("Econometrica", 47, 3, "641--654", 1979),
    doi: "10.2307/1910412",
  },
  xu2022: {
    type: "inproceedings",
    author:
      "Xu, Renzhe and Zhang, Xingxuan and Li, Bo and Zhang, Yafeng and Chen, Xiaolong and Cui, Peng",
    title: "Product Ranking for Revenue Maximization with Multiple Purchases",
    booktitle: NEURIPS,
    year: 2022,
    url: "https://arxiv.org/abs/2210.08268",
  },
  zhang2019: {
    type: "misc",
    author: "Zhang, Xianzhe and Wang, Xiao and Liu, Jiaokun",
    title: "Two-stage Model for Automatic Hotel Recommendation at Scale",
    howpublished: "CS341 project on the ACM RecSys Challenge 2019, Stanford University",
    year: 2019,
  },
} satisfies Record<string, Reference>;

export type PaperKey = keyof typeof PAPERS;

function inJournal(
  journal: string,
  volume: number,
  number: number,
  pages: string,
  year: number,
): Record<string, string | number> {
  return { journal, volume, number, pages, year };
}
