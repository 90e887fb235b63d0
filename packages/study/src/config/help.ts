export const CONFIG_HELP = `
The config:
  A log has a row for each product shown in a search. A YAML or JSON file says what its columns
  mean, and may name policies to evaluate.

    columns:
      search: query_id      # these six are required
      product: isbn
      slot: rank            # from 1, or set firstSlot: 0
      price: price_eur
      clicked: click
      purchased: order
      market: genre         # groups the searches whose products compete
      name: title           # also: seller, randomOrder, date, nights, quantity, paid
    features:               # optional formulas
      logPages: log(pages)
    categories: [binding]   # columns that hold categories
    demand:
      visible: [rating, binding]   # seen on the list
      hidden: [logPages]           # seen after a click
      priceShifters: [is_member]   # change the sensitivity to price
      instruments: [print_cost]    # move prices, and not demand
    levels:                 # what each ranker sees beyond the one before
      features: [rating, binding, logPages]
      query: [query_length]
      personalized: [is_member]
      most-personalized: [past_orders]
    words: { product: book, purchase: order, unit: [copy, copies], market: genre, currency: EUR }
    policies:
      best-first: { score: 1.2 * rating - 2 * logPrice, noise: 1 }
      dearer: { commission: 0.2 }

  Formulas have + - * / < <= > >= == != && || ! and a ? b : c, and the functions log, log1p, exp, abs,
  floor, min, max, fill, isMissing, unlessZero, zScore, gapToMax, anyInSearch, month, week,
  monthOfYear, dayOfWeek and hour. Further sections are commission, prices, periods, costs, groups,
  method, sameInSearch and notFromPrice. A policy has any of score, model or level, with noise; boost,
  pin, commission, tax, unitTax, priceCap, merge, remove, paidRank and showFees.`;
