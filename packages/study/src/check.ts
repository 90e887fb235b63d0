import type { TableInput } from "@twosided/core-math";
import { tooFewMarkets } from "./supply/curve";
import { summariseData, type DataSummary, type StudyData } from "./log/data";
import { demandSample } from "./demand/fit";
import { namesOf } from "./demand/model";
import { productsRecur } from "./demand/prices";
import type { MarketSample } from "./markets/sample";
import type { FitChoices, MarketplaceOptions } from "./options";
import { platformSample } from "./ranking/platform";
import { plainFeatures } from "./ranking/features";
import { rankerSample } from "./ranking/trained";
import { count, countMarkets, percent, labelOf } from "./report/labels";
import { prepare, type Prepared } from "./fit/prepare";
import { having, type Search } from "./log/searches";
import { attempt, doubtsFrom, verdict, type Verdict } from "./step";

/** What a step will have to work with. Its status is the best that it can reach: a fit may lower it. */
export interface StepCheck extends Verdict {
  step: "demand" | "platform" | "costs" | "rankers" | "welfare";
  searches: number;
  notes: string[];
}

export interface LogCheck {
  data: DataSummary;
  /** What follows from each optional role that the config leaves out. */
  absent: string[];
  steps: StepCheck[];
}

interface Plan {
  searches: number;
  notes: string[];
  doubts: string[];
}

const OWN: Plan = { searches: 0, notes: ["Your own model takes its place."], doubts: [] };

const WITHOUT = {
  market: "all products compete in one market.",
  date: "prices are averaged over the whole log, unless the config gives periods.",
  randomOrder: "the effect of a slot rests on the default order, and the results are marked weak.",
  nights: "a price is paid once.",
  quantity: "a purchase is of one unit.",
  paid: "there are no hidden fees.",
  seller: "each product has its own seller.",
  name: "the report shows products by their ids.",
};

function listed(heading: string, names: string[]): string {
  return `${heading}: ${names.join(", ") || "none"}.`;
}

function planDemand({ log, searches: usable }: StudyData, settings: FitChoices): Plan {
  const { searches, table, omittedTerms, perClick, doubts } = demandSample(log, usable, settings);
  const { demand, config } = log.design;
  const fees = (table.fee as Float64Array).filter(Number.isFinite).length;
  const [clicks, purchases] = [log.clicked, log.purchased].map((flag) =>
    count(having(flag, searches).length),
  );
  const notes = doubtsFrom(
    `${clicks} have a click. They hold ${purchases} ${config.words.purchase[1]}.`,
    perClick && "Every search has a click, so the fit is conditioned on one.",
    fees > 0 && `Fees are learned from ${count(fees)} amounts paid.`,
    listed("Seen on the list", namesOf(demand.visible)),
    listed("Seen after a click", namesOf(demand.hidden)),
    listed("Sensitivity to price varies with", namesOf(demand.priceShifters)),
    config.method.productEffects === false
      ? `The config gives no ${config.words.product[0]} an effect of its own.`
      : productsRecur(table)
        ? `Each ${config.words.product[0]} gets an effect, for quality that the log does not show.`
        : `Hardly any ${config.words.product[0]} recurs, so none gets an effect of its own.`,
    listed("Instruments for price", namesOf(demand.instruments)),
    omittedTerms.length > 0 && listed("Left out, as constant or redundant", omittedTerms),
  );
  return { searches: searches.length, notes, doubts };
}

function planMarkets({ log, markets }: MarketSample): Plan {
  const { product } = log.design.config.words;
  const showings = [...markets.values()].flatMap(({ rows }) => {
    const counts = new Map<unknown, number>();
    for (const row of rows) counts.set(log.product[row], (counts.get(log.product[row]) ?? 0) + 1);
    return [...counts.values()];
  });
  const seenOnce = showings.filter((shown) => shown === 1).length / showings.length;
  return {
    searches: new Set(Array.from(log.search)).size,
    notes: [`${count(showings.length)} prices in ${countMarkets(markets.size)}.`],
    doubts: doubtsFrom(
      seenOnce > 0.5 && `${percent(seenOnce, 0)} of ${product[1]} are seen in only one search.`,
    ),
  };
}

async function checkSteps({
  data,
  costed,
  solved,
  own,
  choices: settings,
}: Prepared): Promise<StepCheck[]> {
  const { log, searches } = data;
  const planned = (sample: { searches: Search[]; doubts: string[] }, notes: string[]): Plan => ({
    searches: sample.searches.length,
    doubts: sample.doubts,
    notes,
  });
  const plans = {
    demand: () => (own.demand ? OWN : planDemand(data, settings)),
    platform: () =>
      own.ranking
        ? OWN
        : planned(platformSample(log, searches, settings), [
            listed("Features", namesOf(plainFeatures(log.design))),
          ]),
    costs: () => {
      const plan = planMarkets(costed);
      return { ...plan, notes: doubtsFrom(...plan.notes, tooFewMarkets(costed)) };
    },
    rankers: () =>
      settings.levels.length === 0
        ? { ...OWN, notes: ["None is asked for."] }
        : planned(
            rankerSample(log, searches, settings),
            settings.levels.map((level) =>
              listed(`${labelOf(level)} adds`, namesOf(log.design.levels[level])),
            ),
          ),
    welfare: () => planMarkets(solved),
  };
  const [demand, platform, costs, rankers, welfare] = await Promise.all(
    Object.values(plans).map((plan) =>
      attempt(async () => {
        const value = plan();
        return { value, doubts: value.doubts };
      }),
    ),
  );
  const usesRankers = Object.values(settings.config.policies ?? {}).some(({ level }) => level);
  const restsOn = {
    demand: [demand],
    platform: [platform],
    costs: [costs, demand, platform],
    rankers: [rankers],
    welfare: [
      { ...welfare, doubts: [] },
      demand,
      platform,
      costs,
      ...(usesRankers ? [rankers] : []),
    ],
  };
  return Object.entries(restsOn).map(([step, steps]) => ({
    step: step as StepCheck["step"],
    searches: steps[0].value?.searches ?? 0,
    notes: steps[0].value?.notes ?? [],
    ...verdict(...steps),
  }));
}

/** Validates a log, its config and its policies as `fitMarketplace` would, and fits nothing. */
export async function checkMarketplace(
  log: string | TableInput,
  options: MarketplaceOptions,
): Promise<LogCheck> {
  const prepared = await prepare("checkMarketplace", log, options);
  const { data, choices } = prepared;
  const { columns } = choices.config;
  return {
    data: summariseData(data.source, data),
    absent: Object.entries(WITHOUT)
      .filter(([role]) => !columns[role as keyof typeof WITHOUT])
      .map(([role, consequence]) => `No ${role} column: ${consequence}`),
    steps: await checkSteps(prepared),
  };
}
