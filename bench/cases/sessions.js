import { takeRows } from "@twosided/core-math";
import * as sessions from "@twosided/learning-to-rank/sessions";

const simulate = (count) => sessions.simulateSessions({ sessions: count });

/** A recommender, and `count` sessions that come after all it has learnt. */
async function trained(count) {
  const recommender = await sessions.fitSessionRecommender(simulate(150), {
    models: ["lambdaMart"],
  });
  const later = sessions.simulateSessions({ sessions: count, batch: 1 });
  later.timestamp = later.timestamp.map((time) => time + 30 * 86_400);
  return { recommender, later };
}

const fitting = (models) => ({
  unit: "sessions",
  sizes: [100, 500, 5000],
  prepare({ size, threads }) {
    const events = simulate(size);
    const properties = sessions.simulateItemProperties();
    return () => sessions.fitSessionRecommender(events, { models, properties, threads });
  },
});

export default [
  {
    name: "sessions/fit-trees",
    title: "`fitSessionRecommender`: LambdaMART",
    threads: true,
    ...fitting(["lambdaMart"]),
  },
  {
    name: "sessions/fit-cnn",
    title: "`fitSessionRecommender`: the CNN",
    ...fitting(["cnn"]),
    sizes: [100, 200, 2000],
  },
  {
    name: "sessions/features",
    title: "`sessionFeatures`",
    unit: "sessions",
    sizes: [100, 2000, 20_000],
    prepare({ size }) {
      const events = simulate(size);
      return () => sessions.sessionFeatures(events);
    },
  },
  {
    name: "sessions/evaluate",
    title: "`evaluate`: ranks each session's last clickout by five models",
    unit: "sessions",
    sizes: [100, 1000, 10_000],
    async prepare({ size }) {
      const { recommender, later } = await trained(size);
      return () => recommender.evaluate(later);
    },
  },
  {
    name: "sessions/live",
    title: "`update` with each event, and `recommend` at each clickout",
    unit: "events",
    sizes: [100, 2000, 20_000],
    isOnce: true,
    async prepare({ size }) {
      const { recommender, later } = await trained(size / 4);
      const events = Array.from({ length: size }, (_, row) => takeRows(later, [row]));
      return () => {
        for (const event of events) {
          if (event.impressions[0]) recommender.recommend({ ...event, reference: [null] });
          recommender.update(event);
        }
        return recommender;
      };
    },
  },
  {
    name: "sessions/factors",
    title: "`factorItemProperties`",
    unit: "items",
    sizes: [500, 5000, 50_000],
    prepare({ size }) {
      const properties = sessions.simulateItemProperties({ items: size });
      return () => sessions.factorItemProperties(properties);
    },
  },
];
