// The form that says what each column of a log is for.
import type { FitRequest, OpenedLog } from "../models/log";
import { element, find } from "../page/dom";

const roleMenus = (): HTMLSelectElement[] =>
  Array.from(find("#log-roles").querySelectorAll("select"));
const featureBoxes = (): HTMLInputElement[] =>
  Array.from(find("#log-features").querySelectorAll("input"));

const limitRows = (): HTMLElement[] => Array.from(find("#log-limits").querySelectorAll("div"));

/** A column that has a role is not offered as a feature, and only those in the model have limits. */
export function showWhatApplies(): void {
  const taken = roleMenus().map(({ value }) => value);
  for (const box of featureBoxes()) {
    box.disabled = taken.includes(box.value);
    (box.parentElement as HTMLElement).hidden = box.disabled;
  }
  const inModel = featureBoxes().flatMap((box) => (box.checked && !box.disabled ? box.value : []));
  inModel.push(find<HTMLSelectElement>("[name=price]").value);
  for (const row of limitRows()) row.hidden = !inModel.includes(row.dataset.column as string);
}

function limitRow(column: string): HTMLElement {
  const fields = ["Lowest", "Highest"].map((end) =>
    element("label", {}, `${end} ${column}`, element("input", { type: "number", step: "any" })),
  );
  const row = element("div", { className: "fields" }, ...fields);
  row.dataset.column = column;
  return row;
}

export const NO_LOG = { columns: [], numeric: [], roles: {}, candidates: [], features: [] };

export function fillForm({
  columns,
  numeric,
  roles,
  candidates,
  features,
}: OpenedLog | typeof NO_LOG): void {
  for (const menu of roleMenus()) {
    const blank = new Option(menu.required ? "Choose…" : "None", "");
    menu.replaceChildren(blank, ...columns.map((name) => new Option(name, name)));
    menu.value = roles[menu.name as keyof typeof roles] ?? "";
  }
  // The ticked come first, where a long list cannot hide them.
  const boxes = [...new Set([...features, ...candidates])].map((value) => {
    const checked = features.some((name) => name === value);
    const box = element("input", { type: "checkbox", name: "feature", value, checked });
    return element("label", { className: "check" }, box, value);
  });
  find("#log-features").replaceChildren(...boxes);
  find("#log-limits").replaceChildren(...numeric.map(limitRow));
  showWhatApplies();
}

/** The labels of the roles that must have a column and do not. */
export function unfilledRoles(): string[] {
  return roleMenus()
    .filter(({ required, value }) => required && !value)
    .map(({ previousSibling }) => `“${previousSibling?.textContent?.trim()}”`);
}

/** Null if the field is empty. A browser gives no value for text that is no number, either. */
function numberIn(input: HTMLInputElement): number | null {
  if (input.validity.badInput)
    throw new Error(`“${input.previousSibling?.textContent?.trim()}” must be a number.`);
  return input.value === "" ? null : input.valueAsNumber;
}

function readLimits(): FitRequest["range"] {
  const entries = limitRows().flatMap((row) => {
    const limits = row.hidden ? [] : Array.from(row.querySelectorAll("input"), numberIn);
    return limits.some((limit) => limit !== null) ? [[row.dataset.column, limits]] : [];
  });
  return Object.fromEntries(entries);
}

function readClickRate(): number | undefined {
  const percent = numberIn(find<HTMLInputElement>("[name=clickPercent]"));
  if (percent === null) return undefined;
  if (percent > 0 && percent < 100) return percent / 100;
  throw new Error("“Searches with a click, in %” must be above 0 and below 100.");
}

export function readForm(form: HTMLFormElement, fileName: string): FitRequest {
  const fields = new FormData(form);
  const roles = Object.fromEntries(roleMenus().map(({ name, value }) => [name, value || null]));
  return {
    fileName,
    roles: roles as FitRequest["roles"],
    features: fields.getAll("feature") as string[],
    range: readLimits(),
    sampling: fields.get("sampling") as FitRequest["sampling"],
    clickRate: readClickRate(),
    extremeValues: fields.has("accept") ? "accept" : "error",
  };
}
