// Reads what a report's figures say, for any test of a report.
import { parseHTML } from "linkedom";

/** Each figure of a page: its caption, and its table or chart as a desktop shows it. */
export function figuresOf(page) {
  return [...parseHTML(page).document.querySelectorAll("figure")].map((figure) => ({
    caption: figure.querySelector("figcaption")?.textContent ?? "",
    content: figure.querySelector(".wide") ?? figure,
  }));
}

/** Every label, tick and entry of the legend, in the chart whose caption holds these words. */
export function chartTexts(page, words) {
  const found = figuresOf(page).find(
    ({ caption, content }) => caption.includes(words) && content.querySelector("svg"),
  );
  if (!found) throw new Error(`No chart's caption says "${words}".`);
  return [...found.content.querySelectorAll("text")].map(({ childNodes }) =>
    [...childNodes].map(({ textContent }) => textContent.trim()).join(" "),
  );
}
