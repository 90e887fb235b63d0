/** Runs in the page. Rewrites each media query so that it holds just when it would on that medium. */
function rewriteQueries({ media, colorScheme }) {
  const { document } = globalThis;
  const always = "(min-width: 0px)";
  const never = "(max-width: 0px)";
  function rewrite(owner) {
    if (owner.media?.length) {
      owner.writtenQuery ??= owner.media.mediaText;
      owner.media.mediaText = owner.writtenQuery
        .replaceAll(/\b(print|screen)\b/g, (type) => (type === media ? "screen" : "print"))
        .replaceAll(/\(prefers-color-scheme: (\w+)\)/g, (_, scheme) =>
          scheme === colorScheme ? always : never,
        );
    }
    for (const rule of owner.cssRules ?? []) rewrite(rule);
  }
  for (const sheet of document.styleSheets) rewrite(sheet);

  // `light-dark()` follows the root's scheme, where the page offers both.
  const root = document.documentElement;
  root.style.colorScheme = "";
  const offered = globalThis.getComputedStyle(root).colorScheme;
  if (offered.includes(colorScheme)) root.style.colorScheme = colorScheme;
}

/**
 * Styles a loaded page for `media` ("screen" or "print") and `colorScheme` ("light" or "dark").
 * In Firefox `page.emulateMedia` does nothing, so there the style sheets are rewritten: that lasts
 * until the page loads again, and `matchMedia` does not see it.
 */
export async function emulateMedia(page, { media = "screen", colorScheme = "light" } = {}) {
  const isFirefox = page.context().browser().browserType().name() === "firefox";
  if (isFirefox) await page.evaluate(rewriteQueries, { media, colorScheme });
  else await page.emulateMedia({ media, colorScheme });
}
