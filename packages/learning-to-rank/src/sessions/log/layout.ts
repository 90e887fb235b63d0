import { isMissing, TwosidedError } from "@twosided/core-math";
import { z } from "zod";

/** The kinds of action whose reference is an item. */
export const ITEM_ACTIONS = ["clickout", "image", "info", "deals", "rating", "itemSearch"] as const;
export const ACTIONS = [...ITEM_ACTIONS, "sort", "filter", "search", "other"] as const;
export type Action = (typeof ACTIONS)[number];
export const CLICKOUT = ACTIONS.indexOf("clickout");
export const OTHER = ACTIONS.indexOf("other");

/** Categories that describe the circumstances of a clickout. */
export const CONTEXTS = ["device", "platform", "filters"] as const;

const TRIVAGO_COLUMNS = {
  user: "user_id",
  session: "session_id",
  time: "timestamp",
  step: "step",
  action: "action_type",
  reference: "reference",
  impressions: "impressions",
  prices: "prices",
  device: "device",
  platform: "platform",
  filters: "current_filters",
};

const TRIVAGO_ACTIONS: Record<string, Action> = {
  "clickout item": "clickout",
  "interaction item image": "image",
  "interaction item info": "info",
  "interaction item deals": "deals",
  "interaction item rating": "rating",
  "search for item": "itemSearch",
  "change of sort order": "sort",
  "filter selection": "filter",
  "search for destination": "search",
  "search for poi": "search",
};

const optionalColumn = z.string().optional();

/** How to read an event log. The defaults are the RecSys 2019 challenge's. */
export const layoutOptions = {
  /** The column that plays each role. A role that is left out is not used. */
  columns: z
    .strictObject({
      session: z.string(),
      time: z.string(),
      action: z.string(),
      /** The item acted on. It is empty in a clickout that is to be predicted. */
      reference: z.string(),
      /** A clickout's items in displayed order, as an array or as text. */
      impressions: z.string(),
      /**
       * Names the event, so that it counts once however often and however late it comes. At least
       * the latest million ids are remembered. Two different events with one id in a batch are an
       * error. A clickout with an empty reference does not use up its id.
       */
      id: optionalColumn,
      user: optionalColumn,
      /**
       * Orders the events that share a time. Without it, the order of the rows does, and like
       * events at one time are taken for one, unless they come in one batch and are not clickouts.
       */
      step: optionalColumn,
      prices: optionalColumn,
      device: optionalColumn,
      platform: optionalColumn,
      filters: optionalColumn,
    })
    .default(TRIVAGO_COLUMNS),
  /**
   * The kind of each of the log's action names. `clickout`, `image`, `info`, `deals`, `rating` and
   * `itemSearch` act on an item; `sort`, `filter`, `search` and `other` do not.
   */
  actions: z
    .record(z.string(), z.enum(ACTIONS))
    .refine((kinds) => Object.values(kinds).includes("clickout"), 'no action is a "clickout"')
    .default(TRIVAGO_ACTIONS),
  /** Times are numbers: seconds by default. `dateColumn` makes milliseconds from text. */
  timeUnit: z.enum(["seconds", "milliseconds"]).default("seconds"),
  /** What parts the entries of a list that is given as text. A bar by default. */
  separator: z.string().min(1).default("|"),
};

export const layoutSchema = z.strictObject(layoutOptions);
export type LayoutOptions = z.input<typeof layoutSchema>;
export type Layout = z.output<typeof layoutSchema>;

export const MILLISECONDS = { seconds: 1000, milliseconds: 1 };

/** The entries of a cell that holds a list. */
export function listEntries(cell: unknown, separator: string): string[] {
  if (Array.isArray(cell) || ArrayBuffer.isView(cell)) {
    return Array.from(cell as ArrayLike<unknown>, (entry) => String(entry ?? ""));
  }
  if (isMissing(cell)) return [];
  return String(cell).split(separator);
}

export function requireEvents(count: number): void {
  if (count === 0) throw new TwosidedError("invalid-data", "The log is empty: it has no events.");
}
