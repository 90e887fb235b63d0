import { readFileSync } from "node:fs";
import { readmes } from "../.vitepress/readmes.js";

export default {
  paths: () =>
    [...readmes].map(([name, file]) => ({ params: { name }, content: readFileSync(file, "utf8") })),
};
