// Playwright drives a stock Firefox over WebDriver BiDi, so it needs no browser of its own.
// It is held at 1.64: later ones send `emulation.setMediaFeaturesOverride`, which Firefox 153 lacks.
import { firefox } from "playwright-core";
import which from "which";

/** Playwright turns off most of what Firefox fetches unbidden. These are the rest. */
const NO_BACKGROUND_REQUESTS = {
  "app.normandy.enabled": false,
  "app.update.auto": false,
  "browser.region.network.url": "",
  "browser.region.update.enabled": false,
  "browser.topsites.contile.enabled": false,
  "dom.push.connection.enabled": false,
  "extensions.blocklist.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "messaging-system.rsexperimentloader.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.enabled": false,
};

/** The Firefox that FIREFOX names, or else the one on PATH. */
export async function launchFirefox() {
  return firefox.launch({
    channel: "moz-firefox",
    executablePath:
      process.env.FIREFOX ??
      (await which("firefox-esr", { nothrow: true })) ??
      (await which("firefox")),
    // Scroll bars then take no room, as in headless Chromium and on phones.
    firefoxUserPrefs: { ...NO_BACKGROUND_REQUESTS, "ui.useOverlayScrollbars": 1 },
    // Without this a release build ignores `services.settings.server`.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
  });
}
