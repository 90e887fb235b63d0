// The CNN's lead over logistic regression, with and without an effect of a hotel's neighbours.
import {
  fitSessionRecommender,
  simulateItemProperties,
  simulateSessions,
  splitByTime,
} from "../../dist/sessions.js";

for (const neighbourEffect of [0, 1]) {
  const { train, test } = splitByTime(simulateSessions({ sessions: 8000, neighbourEffect }), {
    testShare: 0.5,
  });
  const models = ["logistic", "lambdaMart", "cnn"];
  const recommender = await fitSessionRecommender(train, {
    models,
    properties: simulateItemProperties(),
  });
  const { differences } = recommender.evaluate(test, { clickouts: "all" });
  console.log({ neighbourEffect });
  console.table(differences.filter(({ minus }) => models.includes(minus)));
}
