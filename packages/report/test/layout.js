// What a reader would find wrong with a report in a browser, for any reference test of one.
import { emulateMedia } from "../../../examples/playground/browser/index.js";

/** A phone, a desktop, and the text of a sheet of A4. */
export const VIEWS = {
  phone: { width: 390, height: 844, media: "screen" },
  desktop: { width: 1280, height: 800, media: "screen" },
  paper: { width: 718, height: 1047, media: "print" },
};

export async function showAs(page, { width, height, media }) {
  await page.setViewportSize({ width, height });
  await emulateMedia(page, { media });
}

/** Runs in the page. */
function findFaults() {
  const { document } = globalThis;
  const SMALLEST_TEXT = 11;
  const SLACK = 1.5;
  const box = (element) => element.getBoundingClientRect();
  const shown = (root, selector) =>
    [...root.querySelectorAll(selector)].filter((element) => box(element).width > 0);
  const room = document.documentElement.clientWidth;
  const faults = [];
  if (document.documentElement.scrollWidth > room) faults.push("The page scrolls sideways");
  for (const figure of document.querySelectorAll("figure")) {
    const fault = (problem) => faults.push(`${problem}, in "${figure.textContent.slice(0, 40)}"`);
    if (!figure.querySelector("figcaption")) fault("No caption");
    if (shown(figure, "table, svg, p").length === 0) fault("Nothing shows");
    if (shown(figure, "td, th").some((cell) => box(cell).right > box(figure).right + SLACK))
      fault("A column is off the page");
    for (const svg of shown(figure, "svg")) {
      const frame = box(svg);
      const size = (svg.getAttribute("font-size") * frame.width) / svg.viewBox.baseVal.width;
      if (size < SMALLEST_TEXT) fault(`Text of ${size.toFixed(1)} px`);
      const texts = shown(svg, "text").map((text) => ({ text: text.textContent, at: box(text) }));
      texts.forEach(({ text, at }, i) => {
        const beyond = [
          frame.left - at.left,
          at.right - frame.right,
          frame.top - at.top,
          at.bottom - frame.bottom,
        ];
        if (Math.max(...beyond) > SLACK) fault(`"${text}" is cut off`);
        const under = texts
          .slice(0, i)
          .find(
            ({ at: other }) =>
              Math.min(at.right, other.right) - Math.max(at.left, other.left) > 2 * SLACK &&
              Math.min(at.bottom, other.bottom) - Math.max(at.top, other.top) > 3 * SLACK,
          );
        if (under) fault(`"${text}" covers "${under.text}"`);
      });
    }
  }
  return faults;
}

/** Text that is tiny, cut off or covered, columns off the page, and figures with no caption, in each view. */
export async function layoutFaults(page) {
  const faults = [];
  for (const [name, view] of Object.entries(VIEWS)) {
    await showAs(page, view);
    faults.push(...(await page.evaluate(findFaults)).map((fault) => `${name}: ${fault}`));
  }
  await showAs(page, VIEWS.phone);
  return faults;
}
