import { Random } from "@twosided/core-math";

export const [CONTROLS, INSTRUMENTS] = ["x", "z"].map((stem) =>
  [1, 2, 3, 4, 5].map((k) => stem + k),
);

/** An outcome `y`, and a quantity that moves with the instruments and with y's error. */
export function regressionRows(count) {
  const random = Random.fromSeed(1, "regression");
  const column = (value) => Float64Array.from({ length: count }, (_, row) => value(row));
  const table = Object.fromEntries(
    [...CONTROLS, ...INSTRUMENTS].map((name) => [name, column(() => random.normal())]),
  );
  const total = (names, row) => names.reduce((sum, name) => sum + table[name][row], 0);
  const error = column(() => random.normal());
  const quantity = column(
    (row) => 10 + 0.5 * total(INSTRUMENTS, row) + 0.5 * error[row] + random.normal(),
  );
  return {
    ...table,
    quantity,
    y: column((row) => 2 * quantity[row] + total(CONTROLS, row) + error[row]),
    market: column((row) => Math.floor(row / 50)),
    owner: column(() => random.integer(20)),
    stars: column(() => 2 + random.integer(4)),
  };
}
