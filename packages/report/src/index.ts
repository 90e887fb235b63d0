export { cite } from "@twosided/core-math";
export type { Citation, Provenance } from "@twosided/core-math";
export { drawChart } from "./charts";
export type { ChartOptions } from "./charts";
export { renderPage } from "./page";
export type { Block, Page, Section } from "./page";
export { formatNumber, formatTable } from "./tables";
export type { TableOptions } from "./tables";
