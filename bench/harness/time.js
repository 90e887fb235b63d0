/** A call quicker than this many seconds is repeated, to show its speed once compiled. */
const QUICK = 0.15;
const WARM_CALLS = 3;

export async function timeCall(call) {
  const started = performance.now();
  const result = await call();
  return { result, seconds: (performance.now() - started) / 1000 };
}

export async function warmSeconds(call, firstSeconds) {
  if (firstSeconds > QUICK) return undefined;
  let best = Infinity;
  for (let i = 0; i < WARM_CALLS; i++) best = Math.min(best, (await timeCall(call)).seconds);
  return best;
}
