// The hotel study on a market smaller than its command can simulate, with the flags that tests vary.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runStudy } from "@twosided/hotel-study";
import { program } from "commander";
import { addPlacementFlags } from "../dist/index.js";

const {
  out,
  checkpoints = out,
  ...placement
} = addPlacementFlags(program.option("--out <folder>")).parse().opts();

await runStudy(null, {
  ...placement,
  checkpoints,
  simulation: {
    market: "price-war",
    searches: 500,
    destinations: 1,
    hotels: 8,
    heterogeneity: 0.5,
  },
  draws: 100,
  onProgress: ({ stage }) => console.error(stage),
  onResults: (results) => writeFileSync(join(out, "results.json"), JSON.stringify(results)),
});
