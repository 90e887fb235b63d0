import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DOCS } from "./readmes.js";

/** The sidebar: by section, the title of each page. */
const SECTIONS = {
  Tasks: {
    index: "Start here",
    tutorial: "Test my ranker",
    "search-demand": "Estimate search costs",
    "contextual-pricing-dp": "Price privately",
    "hotel-replication": "Replicate the paper",
  },
  "Look up": {
    installing: "Installing",
    glossary: "Glossary",
    functions: "Every function",
    "core-math": "Conventions",
    notation: "Maths and notation",
    papers: "From the papers to the code",
    "coming-from": "Coming from other tools",
    citing: "Citing",
    performance: "Performance",
    timings: "Timings",
  },
  "Studying a marketplace": {
    "quick-start/study": "Quick start",
    "own-data": "Describing your log",
    study: "Fitting and evaluating",
    policies: "Policies",
    design: "Designing a ranking",
    "study-command": "The command",
    "python-and-r": "From Python and R",
    "study-method": "What the results rest on",
    "study-trials": "Blind trials",
  },
  "The hotel study": {
    "quick-start/hotel-study": "Quick start",
    "hotel-study": "The study",
    "hotel-simulation": "The simulated market",
    "hotel-results": "Results",
    "hotel-city": "One real city",
  },
  "Search demand": {
    "quick-start/search-demand": "Quick start",
    "search-demand-prices": "Hidden quality and prices",
    "search-demand-models": "Wider models",
    "search-demand-results": "Using a model",
    "search-demand-method": "Method",
    "search-demand-benchmarks": "Accuracy",
  },
  "Learning to rank": {
    "quick-start/learning-to-rank": "Quick start",
    "learning-to-rank": "Training",
    "ranking-metrics": "Measuring and explaining",
    "off-policy": "Judging from the log alone",
    "platform-model": "The platform model",
    "ranking-exchange": "LightGBM and XGBoost models",
    "session-recommender": "The session recommender",
    "ranking-benchmarks": "Accuracy",
  },
  Welfare: {
    "quick-start/welfare": "Quick start",
    welfare: "Price equilibria",
    "welfare-models": "Demand models and rankers",
    "welfare-costs": "Costs",
    "welfare-tables": "Welfare tables",
    "welfare-method": "Method",
  },
  "Private and fair pricing": {
    "quick-start/contextual-pricing-dp": "Quick start",
    "pricing-in-a-shop": "In a live shop",
    "pricing-privacy": "The guarantee and its proofs",
    "fair-pricing": "Fair pricing",
  },
  "Multi-purchase ranking": {
    "quick-start/multi-purchase-ranking": "Quick start",
    "multi-purchase-ranking": "Model and learners",
    "multi-purchase-serving": "In a live shop",
    "multi-purchase-fit": "Fitting a log",
    "multi-purchase-regret": "Regret",
  },
  "Files and reports": {
    "quick-start/datasets": "Quick start: datasets",
    datasets: "Reading files",
    "quick-start/report": "Quick start: report",
    report: "Tables, charts and pages",
    "quick-start/core-math": "Quick start: core-math",
  },
  "Where it runs": {
    "quick-start/cluster": "Quick start: cluster",
    "long-runs": "Long runs",
    cluster: "Many machines",
    browsers: "In a browser",
  },
  Examples: {
    playground: "The playground",
    marketplace: "The marketplace",
    "private-pricing-example": "Private and fair pricing",
    "quick-start/multi-purchase": "Multiple purchases",
    "quick-start/shop": "A running shop",
    "quick-start/session-recommender": "Sessions",
  },
  Contributing: {
    architecture: "Architecture",
    releasing: "Releasing",
  },
};

/** A page that no section lists is still shown, under its heading. */
function unlisted() {
  const listed = Object.values(SECTIONS).flatMap(Object.keys);
  return readdirSync(DOCS)
    .filter((file) => file.endsWith(".md") && !listed.includes(file.slice(0, -3)))
    .map((file) => [
      file.slice(0, -3),
      readFileSync(join(DOCS, file), "utf8").match(/^# (.*)/m)[1],
    ]);
}

export const sidebar = Object.entries({ ...SECTIONS, More: Object.fromEntries(unlisted()) })
  .map(([text, pages], index) => ({
    text,
    collapsed: index > 1,
    items: Object.entries(pages).map(([page, text]) => ({
      text,
      link: page === "index" ? "/" : `/${page}`,
    })),
  }))
  .filter(({ items }) => items.length > 0);
