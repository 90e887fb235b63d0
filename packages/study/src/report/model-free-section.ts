import type { Block, Section } from "@twosided/report";
import { modelFreeName, type ModelFree, type ModelFreeRow } from "../evaluate/model-free";
import type { MarketplaceResults } from "../results";
import { count, percent, labelOf, rowAt } from "./labels";
import { capitalised } from "./words";

function share(fraction: number | null): string {
  return fraction === null ? "–" : percent(fraction);
}

function comparisonTable(rows: ModelFreeRow[], { welfare, data }: MarketplaceResults): Block {
  return {
    name: "model-free",
    table: rows.map((row) => {
      const modelled = rowAt(welfare, row.ranker, "fixed")?.status;
      const logged = row.caution ? "weak" : "ok";
      return {
        ranker: labelOf(row.ranker),
        measure: capitalised(modelFreeName(row.measure, data.words)),
        model: { value: share(row.model), status: modelled },
        estimate: { value: share(row.estimate), status: logged },
        interval: { value: `${share(row.lower)} to ${share(row.upper)}`, status: logged },
        expected: { value: share(row.expected), status: modelled },
        note: [row.disagrees && "disagrees", row.caution && "thin data"].filter(Boolean).join(", "),
      };
    }),
    columns: [
      { key: "ranker", label: "Policy" },
      { key: "measure", label: "Change in" },
      { key: "model", label: "Model" },
      { key: "estimate", label: "Log alone" },
      { key: "interval", label: "90% interval" },
      { key: "expected", label: "Expected" },
      ...(rows.some((row) => row.disagrees || row.caution) ? [{ key: "note", label: "Note" }] : []),
    ],
    caption:
      "Changes from today's ranking, at fixed prices. The estimate from the log alone ignores that products compete with their neighbours, so it can differ from a model that is right. Expected is what it should then be. Thin data make an interval unreliable.",
  };
}

function conclusionOf(rows: ModelFreeRow[]): string {
  const tested = rows.flatMap(({ gapError }) => gapError || []);
  if (tested.length === 0) return "The model is not tested against these estimates.";
  const doubted = new Set(rows.filter((row) => row.disagrees).map((row) => labelOf(row.ranker)));
  return doubted.size > 0
    ? `The log clearly disagrees with the model on ${[...doubted].join(", ")}, so those results are weak.`
    : `The log does not clearly disagree with the model. The smallest standard error of a gap is ${percent(Math.min(...tested))}, so this would catch only an error of over three times that.`;
}

function leftOutNotes({ leftOut }: ModelFree): string[] {
  return [...new Set(leftOut.map(({ reason }) => reason))].map((reason) => {
    const names = leftOut.filter((one) => one.reason === reason).map((one) => labelOf(one.ranker));
    return `No estimate from the log alone for ${names.join(", ")}. ${reason}`;
  });
}

export function modelFreeSection(results: MarketplaceResults): Section {
  const { modelFree, data } = results;
  const heading = "The rankings, judged without the model";
  if (!modelFree) return { heading, blocks: [] };
  const { rows, searches } = modelFree;
  if (rows.length === 0) return { heading, blocks: leftOutNotes(modelFree) };
  return {
    heading,
    blocks: [
      `Of the searches that stand for the solved markets, ${count(searches)} were in random order. Weighting each ${data.words.product[0]} in them by a ranking's chance of giving it that slot estimates what the ranking would do.`,
      conclusionOf(rows),
      comparisonTable(rows, results),
      ...leftOutNotes(modelFree),
    ],
  };
}
