import type { Bibliography } from "@twosided/core-math/internal";

/** The sources of this package's algorithms. Results carry the entries that they cite. */
export const PAPERS = {
  beggs1981: {
    type: "article",
    author: "Beggs, S. and Cardell, S. and Hausman, J.",
    title: "Assessing the Potential Demand for Electric Cars",
    journal: "Journal of Econometrics",
    volume: 17,
    number: 1,
    pages: "1--19",
    year: 1981,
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
  hausman1984: {
    type: "article",
    author: "Hausman, Jerry and Hall, Bronwyn H. and Griliches, Zvi",
    title: "Econometric Models for Count Data with an Application to the Patents-R&D Relationship",
    journal: "Econometrica",
    volume: 52,
    number: 4,
    pages: "909--938",
    year: 1984,
  },
  jarvelin2002: {
    type: "article",
    author: "Järvelin, Kalervo and Kekäläinen, Jaana",
    title: "Cumulated Gain-Based Evaluation of IR Techniques",
    journal: "ACM Transactions on Information Systems",
    volume: 20,
    number: 4,
    pages: "422--446",
    year: 2002,
    doi: "10.1145/582415.582418",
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
    booktitle: "Advances in Neural Information Processing Systems",
    volume: 30,
    year: 2017,
  },
  kiyohara2022: {
    type: "inproceedings",
    author:
      "Kiyohara, Haruka and Saito, Yuta and Matsuhiro, Tatsuya and Narita, Yusuke and Shimizu, Nobuyuki and Yamamoto, Yasuo",
    title:
      "Doubly Robust Off-Policy Evaluation for Ranking Policies under the Cascade Behavior Model",
    booktitle:
      "Proceedings of the Fifteenth ACM International Conference on Web Search and Data Mining",
    year: 2022,
  },
  li2018: {
    type: "inproceedings",
    author:
      "Li, Shuai and Abbasi-Yadkori, Yasin and Kveton, Branislav and Muthukrishnan, S. and Vinay, Vishwa and Wen, Zheng",
    title: "Offline Evaluation of Ranking Policies with Click Models",
    booktitle:
      "Proceedings of the 24th ACM SIGKDD International Conference on Knowledge Discovery and Data Mining",
    year: 2018,
  },
  lundberg2018: {
    type: "misc",
    author: "Lundberg, Scott M. and Erion, Gabriel G. and Lee, Su-In",
    title: "Consistent Individualized Feature Attribution for Tree Ensembles",
    howpublished: "arXiv:1802.03888",
    year: 2018,
  },
  mcinerney2020: {
    type: "inproceedings",
    author:
      "McInerney, James and Brost, Brian and Chandar, Praveen and Mehrotra, Rishabh and Carterette, Ben",
    title: "Counterfactual Evaluation of Slate Recommendations with Sequential Reward Interactions",
    booktitle:
      "Proceedings of the 26th ACM SIGKDD International Conference on Knowledge Discovery and Data Mining",
    year: 2020,
  },
  miccibarreca2001: {
    type: "article",
    author: "Micci-Barreca, D.",
    title:
      "A Preprocessing Scheme for High-Cardinality Categorical Attributes in Classification and Prediction Problems",
    journal: "ACM SIGKDD Explorations Newsletter",
    volume: 3,
    number: 1,
    pages: "27--32",
    year: 2001,
  },
  mundlak1978: {
    type: "article",
    author: "Mundlak, Yair",
    title: "On the Pooling of Time Series and Cross Section Data",
    journal: "Econometrica",
    volume: 46,
    number: 1,
    pages: "69--85",
    year: 1978,
  },
  zhang2019: {
    type: "misc",
    author: "Zhang, Xianzhe and Wang, Xiao and Liu, Jiaokun",
    title: "Two-stage Model for Automatic Hotel Recommendation at Scale",
    howpublished: "CS341 project on the ACM RecSys Challenge 2019, Stanford University",
    year: 2019,
  },
} satisfies Bibliography;
