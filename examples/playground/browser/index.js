// What a reference test anywhere in the repository needs to drive a page: see docs/browsers.md.
import { launchChromium } from "./chromium.js";
import { launchFirefox } from "./firefox.js";

export { serveFolder } from "./chromium.js";
export { accessibilityFaults, MARKUP, openWatched, overflow } from "./inspect.js";
export { emulateMedia } from "./media.js";

/** For `describe.each(BROWSERS)("in $name", ({ launch }) => …)`. */
export const BROWSERS = [
  { name: "Chromium", launch: launchChromium },
  { name: "Firefox", launch: launchFirefox },
];
