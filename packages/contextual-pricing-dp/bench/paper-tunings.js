// The constants that tune-paper.js chose for `perturbedMlePricing`, by market and ε.
const tuning = (
  randomRounds,
  maxRefits,
  optimism,
  covarianceRidge,
  covarianceShare,
  ridgeShare,
) => ({
  randomRounds,
  maxRefits,
  optimism,
  covarianceRidge,
  covarianceShare,
  ridgeShare,
});

export const paperTunings = {
  easy: {
    0.1: tuning(5000, 3, 0, 1, 0.1, 0.1),
    1: tuning(1000, 3, 0, 1, 0.03, 0.2),
    10: tuning(100, 5, 0, 0.1, 0.03, 0.1),
  },
  hard: {
    0.1: tuning(20_000, 1, 0, 1, 0.03, 0.2),
    1: tuning(10_000, 1, 0, 1, 0.03, 0.2),
    10: tuning(2500, 1, 0, 1, 0.03, 0.1),
  },
};
