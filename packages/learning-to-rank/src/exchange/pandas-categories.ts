// A LightGBM model trained on a data frame lists the labels of its category columns, in order, but not
// which columns they are. An ordered category is no categorical feature, and a column of whole numbers
// can be one, so the columns are worked out from the values that each feature had in training.
import { TwosidedError } from "@twosided/core-math";
import { z } from "zod";
import { keepDigits, labelSchema, spell, type Label } from "../data/labels";
import type { Inputs } from "../model/inputs";
import { malformed } from "./imported";

/** What `feature_infos` says of a feature. */
interface Seen {
  isCategorical: boolean;
  /** Null if it was of no use to the trees. */
  range: [number, number] | null;
}

type Labelling = Pick<Inputs, "labels" | "strayLabels">;

function readLists(footer: string): Label[][] {
  try {
    const listed = JSON.parse(
      keepDigits(/^pandas_categorical:([^\r\n]*)/m.exec(footer)?.[1] ?? "null"),
    );
    return z.array(z.array(labelSchema)).parse(listed ?? []);
  } catch {
    throw malformed("LightGBM", "its pandas_categorical line is not a list of labels");
  }
}

function readSeen(infos: string[], footer: string): Seen[] {
  const declared = /^\[categorical_feature: ([\d,]+)\]/m.exec(footer)?.[1].split(",").map(Number);
  return infos.map((info, feature) => {
    if (info === "none")
      return { isCategorical: declared?.includes(feature) ?? false, range: null };
    const values = info.replace(/[[\]]/g, "").split(":").map(Number);
    if (info.startsWith("[")) return { isCategorical: false, range: [values[0], values[1]] };
    return { isCategorical: true, range: [0, values.reduce((a, b) => Math.max(a, b))] };
  });
}

function canHold({ range }: Seen, list: Label[]): boolean {
  return !range || (range.every(Number.isInteger) && range[0] >= 0 && range[1] < list.length);
}

/** Whether the feature's values were the list's codes from first to last. */
function fills({ range }: Seen, list: Label[]): boolean {
  return range ? range[0] === 0 && range[1] === list.length - 1 : list.length <= 1;
}

function likelihood(seen: Seen, list: Label[]): number {
  return canHold(seen, list) ? 2 * +seen.isCategorical + +fills(seen, list) : -Infinity;
}

/** Entry (l, f) is the most likelihood with which the first l lists fit among the first f features. */
function bestFits(seen: Seen[], lists: Label[][]): Float64Array[] {
  const best = [new Float64Array(seen.length + 1)];
  lists.forEach((list, l) => {
    const line = new Float64Array(seen.length + 1).fill(-Infinity);
    seen.forEach((own, f) => (line[f + 1] = Math.max(line[f], best[l][f] + likelihood(own, list))));
    best.push(line);
  });
  return best;
}

/** Those of a list's labels that the feature never had as values, and so would show it to be labelled. */
function telltales({ range }: Seen, list: Label[]): Label[] {
  return list.filter((label) => {
    const value = typeof label === "boolean" ? +label : Number(spell(label) || NaN);
    return !(range ? value >= range[0] && value <= range[1] : !Number.isNaN(value));
  });
}

/** Whether a feature that fits a list less well than the chosen one may still be its column. */
function isPlausible(rival: Seen, chosen: Seen, list: Label[]): boolean {
  if (rival.isCategorical) return true;
  if (!rival.range) return fills(rival, list);
  // Labels can go unused in training, but seldom most of them.
  const [low, high] = rival.range;
  if (2 * (high - low + 1) <= list.length) return false;
  return fills(rival, list) || !fills(chosen, list) || !chosen.isCategorical;
}

function isOwnCodes(list: Label[]): boolean {
  return list.every((label, code) => (typeof label === "boolean" ? +label : label) === code);
}

function unclear(cause: string): TwosidedError {
  return new TwosidedError(
    "unsupported",
    `This LightGBM model does not say which columns were pandas categories, and ${cause}. Name those columns in the option "pandasCategories".`,
  );
}

function inferColumns(features: string[], seen: Seen[], lists: Label[][]): Labelling {
  const before = bestFits(seen, lists);
  const after = bestFits([...seen].reverse(), [...lists].reverse());
  const best = before[lists.length][seen.length];
  if (best === -Infinity)
    throw malformed("LightGBM", "its pandas categories fit none of its features");
  const fits = lists.map((list, l) =>
    seen.map(
      (own, f) =>
        before[l][f] + likelihood(own, list) + after[lists.length - 1 - l][seen.length - 1 - f],
    ),
  );
  const columns = fits.map((fit) => fit.indexOf(best));
  const strayLabels = seen.map((): Label[] => []);
  lists.forEach((list, l) => {
    const chosen = seen[columns[l]];
    seen.forEach((rival, f) => {
      if (fits[l][f] === -Infinity || f === columns[l]) return;
      const isTied = fits[l][f] === best;
      if (!isTied && columns.includes(f)) return;
      const signs = telltales(rival, list);
      const isHarmless = isOwnCodes(list) || (!rival.range && !chosen.range);
      const isSure = signs.length === list.length || !isPlausible(rival, chosen, list);
      if (!isHarmless && (isTied || !isSure)) {
        throw unclear(
          `the labels ${list.slice(0, 3).map(spell).join(", ")} could be those of "${features[columns[l]]}" or of "${features[f]}"`,
        );
      }
      if (!isOwnCodes(list)) strayLabels[f] = strayLabels[f].concat(signs);
    });
  });
  return {
    labels: seen.map((_, feature) => lists[columns.indexOf(feature)] ?? null),
    ...(strayLabels.some(({ length }) => length > 0) && { strayLabels }),
  };
}

/** @param named the category columns, if the caller or the file names them */
export function readPandasCategories(
  features: string[],
  infos: string[],
  footer: string,
  named?: string[],
): Labelling {
  const lists = readLists(footer);
  const seen = readSeen(infos, footer);
  if (!named) return inferColumns(features, seen, lists);
  const refuse = (cause: string): TwosidedError =>
    new TwosidedError("invalid-option", `Option "pandasCategories" ${cause}.`);
  const stranger = named.find((name) => !features.includes(name));
  if (stranger !== undefined) throw refuse(`names "${stranger}", which the model does not read`);
  const columns = features.filter((name) => named.includes(name));
  if (columns.length !== lists.length)
    throw refuse(`names ${columns.length} columns, but the model has labels for ${lists.length}`);
  const labels = features.map((name) => lists[columns.indexOf(name)] ?? null);
  const misfit = labels.findIndex((list, feature) => list && !canHold(seen[feature], list));
  if (misfit >= 0)
    throw refuse(`names "${features[misfit]}", whose values were not codes of its labels`);
  return { labels };
}
