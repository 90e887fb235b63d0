import { dot, line } from "@observablehq/plot";
import type { SlotFit, SummaryRow } from "@twosided/search-demand";
import type { LogFit } from "../models/log";
import { showChart } from "../page/chart";
import { element, find, saveCsv, showTable } from "../page/dom";
import { figure, finePercent } from "../page/format";

export type Truth = Record<string, number>;

function termCells({ estimate, stdError, status }: SummaryRow): string[] {
  if (status === "unidentified") return ["Not identified", "–"];
  const remark = status === "boundary" ? "On its bound" : "Fixed";
  return [figure(estimate), status === "estimated" ? figure(stdError) : remark];
}

function showSlots(slots: SlotFit[]): void {
  find("figure:has(#log-slots)").hidden = slots.length === 0;
  if (slots.length === 0) return;
  const rows = slots.map(({ slot, shown, clicks, predictedClicks }) => {
    return { slot, observed: clicks / shown, predicted: predictedClicks / shown };
  });
  const ends = [rows[0], rows[rows.length - 1]].map(
    ({ slot, observed, predicted }) =>
      `Position ${slot}: ${finePercent(observed)} clicked, ${finePercent(predicted)} predicted.`,
  );
  showChart("#log-slots", {
    description: `Click rates by position. ${ends.join(" ")}`,
    colours: { Log: "orange", Model: "blue" },
    height: 240,
    marginLeft: 48,
    marginBottom: 42,
    x: { label: "Position", ticks: Math.min(rows.length - 1, 7), tickFormat: "d", inset: 10 },
    y: { label: null, zero: true, nice: true, ticks: 4, tickFormat: finePercent, grid: true },
    marks: [
      line(rows, { x: "slot", y: "predicted", stroke: () => "Model", strokeWidth: 2.2 }),
      dot(rows, { x: "slot", y: "observed", fill: () => "Log", r: 4 }),
    ],
  });
}

/** @param truth the coefficients that simulated the log, if it is the sample */
export function showFit({ warnings, estimates }: LogFit, fileName: string, truth?: Truth): void {
  find("#log-warnings").replaceChildren(...warnings.map((text) => element("li", {}, text)));
  find("#log-estimates").hidden = !estimates;
  if (!estimates) return;
  const trueCell = (term: string): string[] =>
    truth ? [term in truth ? figure(truth[term]) : "–"] : [];
  showTable(
    "#log-terms",
    "Estimates",
    ["Term", "Estimate", "Standard error", ...(truth ? ["True value"] : [])],
    estimates.terms.map((row) => [row.term, ...termCells(row), ...trueCell(row.term)]),
  );
  showSlots(estimates.slots);
  const stem = fileName.replace(/\.[^.]*(\.gz)?$/, "");
  find("#log-save").onclick = () => saveCsv(`${stem}-estimates.csv`, estimates.csv);
}
