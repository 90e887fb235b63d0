// Text reaches the page only as text nodes, so no name from a file can become markup.

export function find<Found extends Element = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): Found {
  const found = within.querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The first cell of each row is its heading. A wide table scrolls, by keyboard too. */
export function showTable(
  selector: string,
  label: string,
  header: string[],
  rows: string[][],
): void {
  const heading = (scope: string, text: string): Node =>
    element(
      "th",
      { scope },
      ...text.split(/(?<=[:_=])/).flatMap((part) => [part, element("wbr", {})]),
    );
  const body = rows.map(([name, ...cells]) =>
    element("tr", {}, heading("row", name), ...cells.map((cell) => element("td", {}, cell))),
  );
  const table = element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...header.map((text) => heading("col", text)))),
    element("tbody", {}, ...body),
  );
  const region = { className: "table", role: "group", ariaLabel: label, tabIndex: 0 };
  find(selector).replaceChildren(element("div", region, table));
}

/** Sets the sentence that sums up a panel, which screen readers announce. */
export function say(panel: HTMLElement, text: string, { isProblem = false } = {}): void {
  const verdict = find(".verdict", panel);
  verdict.textContent = text;
  verdict.classList.toggle("problem", isProblem);
}

export function saveCsv(name: string, csv: string): void {
  const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
