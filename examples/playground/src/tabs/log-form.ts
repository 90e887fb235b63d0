// The form that says what each column of a log is for.
import type { FitRequest, OpenedLog } from "../models/log";
import { element, find } from "../page/dom";

const roleMenus = (): HTMLSelectElement[] =>
  Array.from(find("#log-roles").querySelectorAll("select"));
const featureBoxes = (): HTMLInputElement[] =>
  Array.from(find("#log-features").querySelectorAll("input"));

/** A column that has a role is not offered as a feature. */
export function hideTakenFeatures(): void {
  const taken = roleMenus().map(({ value }) => value);
  for (const box of featureBoxes()) {
    box.disabled = taken.includes(box.value);
    (box.parentElement as HTMLElement).hidden = box.disabled;
  }
}

export const NO_LOG = { columns: [], roles: {}, candidates: [], features: [] };

export function fillForm({
  columns,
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
  hideTakenFeatures();
}

/** The labels of the roles that must have a column and do not. */
export function unfilledRoles(): string[] {
  return roleMenus()
    .filter(({ required, value }) => required && !value)
    .map(({ previousSibling }) => `“${previousSibling?.textContent?.trim()}”`);
}

export function readForm(form: HTMLFormElement): FitRequest {
  const fields = new FormData(form);
  const limit = (name: string): number | null =>
    fields.get(name) ? Number(fields.get(name)) : null;
  const roles = Object.fromEntries(roleMenus().map(({ name, value }) => [name, value || null]));
  return {
    roles: roles as FitRequest["roles"],
    features: fields.getAll("feature") as string[],
    priceLimits: [limit("lowest"), limit("highest")],
    sampling: fields.get("sampling") as FitRequest["sampling"],
    extremeValues: fields.has("accept") ? "accept" : "error",
  };
}
