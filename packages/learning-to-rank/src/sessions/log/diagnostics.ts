/** What a log held, and how often each irregular case arose. No such case is an error. */
export interface EventDiagnostics {
  events: number;
  clickouts: number;
  /** Clickouts with an empty reference. They are predicted, and never learnt from. */
  openClickouts: number;
  /**
   * Clickouts on an item that is not in their list. They train nothing, and score 0. They add to
   * popularity and history.
   */
  clickedItemNotListed: number;
  /**
   * Actions on an item whose reference is empty, "unknown", or text where ids are numbers. They
   * count without an item.
   */
  referencesNotItems: number;
  /** Events at the same time as the one before them in their session. */
  tiedTimestamps: number;
  /** Second appearances of an item in one list. The first is kept. */
  repeatedImpressions: number;
  /** Entries of a list of prices that are empty or zero. They count as missing. */
  missingPrices: number;
  /** By name, the actions that the option `actions` lacks. They count as "other". */
  unknownActions: Record<string, number>;
  /** Rows that repeat an earlier one of the same log. They are not counted twice. */
  repeatedEvents: number;
  /** Events that the recommender had learnt before. They are not counted twice. */
  alreadyLearnt: number;
  /**
   * Among the lists ranked or trained on: entries whose item no earlier event showed or touched.
   * The other features rank them.
   */
  unknownItems: number;
  /**
   * Among those lists, if properties were given: entries whose item they lack. Their factors are
   * missing.
   */
  itemsWithoutProperties: number;
  /** Among those lists: the ones whose user had no earlier session. */
  unknownUsers: number;
  /**
   * Among those lists: the ones older than the latest event that had been learnt. Their counts
   * include later events.
   */
  olderThanCounts: number;
}

export function createDiagnostics(): EventDiagnostics {
  return {
    events: 0,
    clickouts: 0,
    openClickouts: 0,
    clickedItemNotListed: 0,
    referencesNotItems: 0,
    tiedTimestamps: 0,
    repeatedImpressions: 0,
    missingPrices: 0,
    unknownActions: {},
    repeatedEvents: 0,
    alreadyLearnt: 0,
    unknownItems: 0,
    itemsWithoutProperties: 0,
    unknownUsers: 0,
    olderThanCounts: 0,
  };
}
