const ENTRIES = [
  "core-math",
  "datasets",
  "search-demand",
  "learning-to-rank",
  "learning-to-rank/sessions",
  "welfare",
  "contextual-pricing-dp",
  "multi-purchase-ranking",
  "report",
  "cluster",
  "study",
  "hotel-study",
];

export default ENTRIES.map((entry) => ({
  name: `import/${entry}`,
  title: `\`@twosided/${entry}\``,
  sizes: [1],
  isOnce: true,
  prepare: () => () => import(`@twosided/${entry}`),
}));
