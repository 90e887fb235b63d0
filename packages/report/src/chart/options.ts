import { z } from "zod";

export const chartSchema = z.strictObject({
  /** `bar` and `dot` put categories on one axis: whichever of x and y holds text. */
  kind: z.enum(["line", "bar", "dot", "heatmap"]),
  /** The key on the horizontal axis. */
  x: z.string(),
  /** The key on the vertical axis. Bars and dots lie horizontally when it holds text. */
  y: z.string(),
  /** The key that gives the colour: a category, or in a heatmap the value, shaded around zero. */
  series: z.string().optional(),
  /** The key of a whisker's or a band's lower end. Say in `caption` what the interval is. */
  lower: z.string().optional(),
  /** The key of its upper end. */
  upper: z.string().optional(),
  /** The key that splits the chart into panels: side by side, or stacked under a `width` of 480. */
  panel: z.string().optional(),
  xLabel: z.string().optional(),
  yLabel: z.string().optional(),
  logX: z.boolean().default(false),
  logY: z.boolean().default(false),
  /** Draws a rule at this value. */
  reference: z.number().optional(),
  /** The colours of series, by name, as `#rrggbb`. */
  colors: z.record(z.string(), z.string().regex(/^#[\da-f]{6}$/i)).optional(),
  /** Written into the picture, above the chart. */
  caption: z.string().optional(),
  /** What a screen reader says. By default, the caption or the axes' labels. */
  description: z.string().optional(),
  /** In pixels. 760 by default. */
  width: z.number().positive().default(760),
  /** In pixels: 340 by default. It grows if text or stacked panels need more. */
  height: z.number().positive().default(340),
});

export type ChartOptions = z.input<typeof chartSchema>;
export type Settings = z.output<typeof chartSchema>;
