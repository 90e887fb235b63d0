import type { Chain } from "../chain";
import type { Settings } from "../options";
import { announce } from "../settings";
import { attemptValue, need, verdict, type Verdict } from "../step";
import { arrangeRivals } from "./co-ranking";
import { mapParadox, type MapCell } from "./paradox-map";
import type { PolicyRow } from "./policy";
import { tunePrices, type PriceTuning } from "./price-tuning";
import { showFees } from "./transparency";

/** A study's results, or why it has none. Its rows carry their own status. */
export type Outcome<Result> = Result | { unidentified: Verdict["reason"] };

export interface Studies {
  priceTuning?: Outcome<PriceTuning>;
  transparency?: Outcome<{ rows: PolicyRow[] }>;
  coRanking?: Outcome<{ rows: PolicyRow[] }>;
  paradoxMap?: { rows: MapCell[] };
}

/** Runs the further studies that the options name. */
export async function runStudies(chain: Chain, settings: Settings): Promise<Studies> {
  async function run<Result>(
    stage: string,
    study: () => Promise<Result>,
  ): Promise<Outcome<Result>> {
    announce(settings, stage);
    const step = await settings.keep(stage, () =>
      attemptValue(async () => {
        need(chain.rankers);
        need(chain.cells);
        return study();
      }),
    );
    return step.value ?? { unidentified: verdict(step).reason };
  }
  const wanted = new Set(settings.studies);
  return {
    ...(wanted.has("price-tuning") && {
      priceTuning: await run("Tuning the ranker's weight on price", () =>
        tunePrices(chain, settings),
      ),
    }),
    ...(wanted.has("transparency") && {
      transparency: await run("Showing hidden fees", async () => ({
        rows: await showFees(chain, settings),
      })),
    }),
    ...(wanted.has("co-ranking") && {
      coRanking: await run("Arranging close substitutes", async () => ({
        rows: await arrangeRivals(chain, settings),
      })),
    }),
    ...(wanted.has("paradox-map") && { paradoxMap: { rows: await mapParadox(settings) } }),
  };
}
