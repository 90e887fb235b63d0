import { groupRows, leastSquares, minimise, Random } from "@twosided/core-math";
import { r, sameNumbers } from "../harness/peers.js";
import { CONTROLS, INSTRUMENTS, regressionRows } from "../inputs/regression.js";

const ROWS = { unit: "rows", sizes: [1000, 50_000, 500_000] };
const TERMS = [...CONTROLS, ...INSTRUMENTS];

function rosenbrock(point) {
  const gradient = new Float64Array(point.length);
  let value = 0;
  for (let i = 0; i < point.length; i += 2) {
    const gap = point[i + 1] - point[i] ** 2;
    value += 100 * gap ** 2 + (1 - point[i]) ** 2;
    gradient[i] = -400 * gap * point[i] - 2 * (1 - point[i]);
    gradient[i + 1] = 200 * gap;
  }
  return { value, gradient };
}

export default [
  {
    name: "math/least-squares",
    title: "`leastSquares`: ten terms",
    ...ROWS,
    tables: (size) => ({ rows: regressionRows(size) }),
    prepare({ load }) {
      const rows = load("rows");
      return () =>
        leastSquares(
          rows.y,
          TERMS.map((term) => rows[term]),
          TERMS,
        );
    },
    answer: ({ coefficients }) => [...coefficients],
    check: sameNumbers("estimates", 1e-9),
    peers: [r("R's lm.fit", "least_squares", { settings: { terms: TERMS } })],
  },
  {
    name: "math/group",
    title: "`groupRows`: shuffled groups of 25",
    ...ROWS,
    prepare({ size }) {
      const id = Random.fromSeed(1).shuffle(
        Float64Array.from({ length: size }, (_, row) => Math.floor(row / 25)),
      );
      return () => groupRows({ id }, "id");
    },
  },
  {
    name: "math/normal",
    title: "`Random`'s normal draws",
    unit: "draws",
    sizes: [1000, 500_000, 5_000_000],
    prepare:
      ({ size }) =>
      () => {
        const random = Random.fromSeed(1);
        const draws = new Float64Array(size);
        for (let draw = 0; draw < size; draw++) draws[draw] = random.normal();
        return draws;
      },
  },
  {
    name: "math/minimise",
    title: "`minimise`: Rosenbrock's function",
    unit: "parameters",
    sizes: [2, 10, 100],
    prepare:
      ({ size }) =>
      () =>
        minimise(rosenbrock, new Float64Array(size).fill(-1)),
  },
];
