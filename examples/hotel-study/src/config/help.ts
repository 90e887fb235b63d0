export const CONFIG_HELP = `
The config:
  A log has a row for each product shown in a search. Unless it is in Expedia's format, a YAML or
  JSON file says what its columns mean. Try it first with --check.

    columns:
      search: query_id      # these six are required
      product: isbn
      slot: rank            # from 1, or set firstSlot: 0
      price: price_eur
      clicked: click
      purchased: order
      market: genre         # groups the searches whose products compete
      name: title           # also: randomOrder, date, nights, quantity, paid
    features:               # optional formulas
      logPages: log(pages)
    categories: [binding]   # columns that hold categories
    demand:
      visible: [rating, binding]   # seen on the list
      hidden: [logPages]           # seen after a click
      priceShifters: [is_member]   # change the sensitivity to price
    levels:                 # what each ranker sees beyond the one before
      features: [rating, binding, logPages]
      query: [query_length]
      personalized: [is_member]
      most-personalized: [past_orders]
    words: { product: book, purchase: order, unit: [copy, copies], market: genre, currency: EUR }

  Formulas have + - * / < <= > >= == != && || ! and a ? b : c, and the functions log, log1p, abs,
  floor, min, max, fill, isMissing, unlessZero, zScore, gapToMax, anyInSearch, month and week.
  Further sections are prices, periods, costs and sameInSearch. --print-config shows them all for
  Expedia's format, and a config with "extends: expedia" holds only what differs from that.`;
