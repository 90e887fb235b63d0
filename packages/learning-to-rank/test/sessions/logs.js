import fc from "fast-check";

/** A row in the challenge's format. */
export function event(session, time, step, action, reference, impressions = null, more = {}) {
  return {
    user_id: `user of ${session}`,
    session_id: session,
    timestamp: time,
    step,
    action_type: action === "clickout" ? "clickout item" : action,
    reference,
    platform: "BR",
    device: "mobile",
    current_filters: null,
    impressions,
    prices: null,
    ...more,
  };
}

export function toRows(table) {
  const entries = Object.entries(table);
  return Array.from(entries[0][1], (_, row) =>
    Object.fromEntries(entries.map(([name, column]) => [name, column[row]])),
  );
}

/** The rows, with every clickout's reference emptied where `isHidden` says so. */
export function hide(rows, isHidden) {
  return rows.map((row, index) =>
    row.action_type === "clickout item" && isHidden(row, index) ? { ...row, reference: null } : row,
  );
}

/** The features of the clickout in one row of the log. */
export function featuresAt({ row, features }, wanted) {
  const from = row.indexOf(wanted);
  const to = row.lastIndexOf(wanted) + 1;
  return Object.fromEntries(
    Object.entries(features).map(([name, values]) => [name, [...values.subarray(from, to)]]),
  );
}

const item = fc.constantFrom("1", "2", "3", "4", "5", "6");
const action = fc.constantFrom(
  "clickout",
  "clickout",
  "clickout",
  "interaction item image",
  "interaction item image",
  "interaction item info",
  "search for item",
  "filter selection",
  "a new action",
);

/** Few ids and short pauses, so that sessions overlap and times tie. */
export const drafts = fc.array(
  fc.record({
    session: fc.integer({ min: 0, max: 3 }),
    pause: fc.constantFrom(0, 0, 1, 30, 100_000),
    action,
    reference: fc.oneof({ arbitrary: item, weight: 8 }, fc.constantFrom("unknown", null)),
    list: fc.array(fc.tuple(item, fc.integer({ min: 0, max: 90 })), { minLength: 1, maxLength: 6 }),
    device: fc.constantFrom("mobile", "desktop"),
  }),
  { minLength: 1, maxLength: 30, size: "max" },
);

/** Rows in order of time and step. */
export function fromDrafts(list, time = 1000) {
  return list.map(({ session, pause, action, reference, list, device }, step) => {
    const cell = (i) => (action === "clickout" ? list.map((entry) => entry[i]).join("|") : null);
    const more = { user_id: `u${session % 2}`, prices: cell(1), device };
    return event(`s${session}`, (time += pause), step, action, reference, cell(0), more);
  });
}

export const properties = {
  item_id: ["1", "2", "3", "4"],
  properties: ["Pool|Bar", "Pool", "Bar|Gym", null],
};
