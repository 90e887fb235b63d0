import { defineConfig } from "vite";
import { ISOLATION } from "./browser/isolation.js";

export default defineConfig({
  base: "./",
  worker: { format: "es" },
  server: { headers: ISOLATION },
  preview: { headers: ISOLATION },
});
