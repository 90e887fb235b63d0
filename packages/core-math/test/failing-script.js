// Prints what each scenario named on the command line comes to. It closes nothing, and must still end.
import { poolExecutor, sharedArray, startTeam } from "../dist/index.js";
import { acting, actingKernel } from "./failing-fixtures.js";

function open(module) {
  const workerModule = new URL(module, import.meta.url);
  return { workerModule, threads: 2, inlineBudget: 0 };
}

const scenarios = {
  pool: (act, module = "task-worker.js") => poolExecutor(open(module)).map(acting, [act]),

  async poolAborted() {
    const pool = poolExecutor(open("task-worker.js"));
    await pool.map(acting, ["works"]);
    return pool.map(acting, ["spins"], { signal: AbortSignal.timeout(50) });
  },

  async team(act, module = "kernel-worker.js", { callerThrows, aborts } = {}) {
    const state = { act, hasActed: sharedArray(Int32Array, 1), callerThrows };
    const controller = new AbortController();
    const team = await startTeam(actingKernel, state, {
      ...open(module),
      signal: controller.signal,
    });
    if (aborts) setInterval(() => state.hasActed[0] && controller.abort(), 20).unref();
    while (act !== "works" || !state.hasActed[0]) await team.run(0, 2);
    return 1;
  },

  teamCallerThrows: () => scenarios.team("spins", undefined, { callerThrows: true }),
  teamAborted: () => scenarios.team("spins", undefined, { aborts: true }),
};

const outcomes = {};
for (const name of process.argv.slice(1).filter((argument) => argument.startsWith("@"))) {
  const [scenario, ...rest] = name.slice(1).split(":");
  outcomes[name.slice(1)] = await scenarios[scenario](...rest).then(
    String,
    ({ name, message }) => `${name}: ${message}`,
  );
}
console.log(JSON.stringify(outcomes));
