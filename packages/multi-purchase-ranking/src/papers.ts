import type { Bibliography } from "@twosided/core-math/internal";

/** The sources of this package's algorithms. Results carry the entries that they cite. */
export const PAPERS = {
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
