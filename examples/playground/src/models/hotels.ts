// Apart from the town's model, so that the page can list the hotels without loading it.
export const HOTELS = [
  { name: "Grand", stars: 5, cost: 150, centre: 0.9, space: 0.4, charm: 0.6, nightlife: 0.1 },
  { name: "Exchange", stars: 4, cost: 110, centre: 1, space: 0.1, charm: 0.2, nightlife: 0.4 },
  { name: "Old Mill", stars: 4, cost: 105, centre: 0.1, space: 0.5, charm: 1, nightlife: 0 },
  { name: "Lakeside", stars: 3, cost: 80, centre: 0, space: 1, charm: 0.5, nightlife: 0.1 },
  { name: "Harbour", stars: 3, cost: 75, centre: 0.4, space: 0.2, charm: 0.7, nightlife: 0.6 },
  { name: "Station", stars: 3, cost: 70, centre: 0.7, space: 0.3, charm: 0, nightlife: 0.4 },
  { name: "Meadow", stars: 2, cost: 50, centre: 0.1, space: 0.9, charm: 0.3, nightlife: 0.2 },
  { name: "Lantern", stars: 2, cost: 40, centre: 0.4, space: 0, charm: 0.2, nightlife: 1 },
] as const;
