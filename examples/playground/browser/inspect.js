import axe from "axe-core";

/** Names that would run a script or add an element, if they were taken as markup. */
export const MARKUP = [
  `<img src=x onerror="window.ran=1">`,
  "</text></svg><script>window.ran=1</script>",
];

/** Opens a page, and collects its errors and any request that does not fetch one of its own files. */
export async function openWatched(browser, url, options = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const faults = [];
  const folder = new URL(".", url).href;
  context.on("request", (request) => {
    const isOwn = request.url().startsWith(folder) && !request.url().includes("?");
    if (!isOwn || request.method() !== "GET") faults.push(`${request.method()} ${request.url()}`);
  });
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    // The browser asks for an icon unbidden.
    const isIcon = message.location().url.endsWith("/favicon.ico");
    if (message.type() === "error" && !isIcon) faults.push(message.text());
  });
  await page.goto(url);
  return { page, faults };
}

export async function accessibilityFaults(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(
    "axe.run({ resultTypes: ['violations'], preload: false })",
  );
  return violations.map(
    ({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)} (${nodes.length})`,
  );
}

/** How far the page can be scrolled sideways, in pixels. */
export function overflow(page) {
  return page.evaluate("document.documentElement.scrollWidth - innerWidth");
}
