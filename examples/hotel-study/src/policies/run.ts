import { digest } from "@twosided/core-math/node";
import type { Marketplace } from "@twosided/study";
import { announce, attemptValue, need, verdict, type Verdict } from "@twosided/study/internal";
import type { Settings } from "../options";
import { arrangeRivals } from "./co-ranking";
import { mapParadox, type ParadoxMap } from "./paradox-map";
import type { PolicyRow } from "./policy";
import { tunePrices, type PriceTuning } from "./price-tuning";
import { showFees } from "./transparency";

/** A study's results, or why it has none. Its rows carry their own status. */
export type Outcome<Result> = Result | { unidentified: Verdict["reason"] };

export interface Studies {
  priceTuning?: Outcome<PriceTuning>;
  transparency?: Outcome<{ rows: PolicyRow[] }>;
  coRanking?: Outcome<{ rows: PolicyRow[] }>;
  paradoxMap?: ParadoxMap;
}

/** Runs the further studies that the options name. */
export async function runStudies(marketplace: Marketplace, settings: Settings): Promise<Studies> {
  const { model } = marketplace.fitted;
  async function run<Result>(
    stage: string,
    study: () => Promise<Result>,
  ): Promise<Outcome<Result>> {
    announce(settings, stage);
    const step = await settings.step(`${stage} ${digest(model)}`, () =>
      attemptValue(async () => {
        need(model.rankers);
        need(model.costs);
        return study();
      }),
    );
    return step.value ?? { unidentified: verdict(step).reason };
  }
  const wanted = new Set(settings.studies);
  return {
    ...(wanted.has("price-tuning") && {
      priceTuning: await run("Tuning the ranker's weight on price", () =>
        tunePrices(marketplace, settings),
      ),
    }),
    ...(wanted.has("transparency") && {
      transparency: await run("Showing hidden fees", async () => ({
        rows: await showFees(marketplace, settings),
      })),
    }),
    ...(wanted.has("co-ranking") && {
      coRanking: await run("Arranging close substitutes", async () => ({
        rows: await arrangeRivals(marketplace, settings),
      })),
    }),
    ...(wanted.has("paradox-map") && {
      paradoxMap: await settings.step("paradox map", () => mapParadox(settings)),
    }),
  };
}
