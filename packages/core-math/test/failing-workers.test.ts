import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it } from "vitest";

const script = new URL("failing-script.js", import.meta.url);

/** The script is imported from `--eval`, whose flags a worker inherits. */
async function expectOutcomes(expected) {
  const flags = ["--max-old-space-size=48", "--input-type=module", "--eval", `import "${script}"`];
  const names = Object.keys(expected).map((name) => `@${name}`);
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, ...names], {
    timeout: 100_000,
  });
  const outcomes = JSON.parse(stdout);
  for (const [name, pattern] of Object.entries(expected))
    expect(outcomes[name], name).toMatch(pattern);
}

const failures = (kind) => ({
  [`${kind}:works`]: /^1$/,
  [`${kind}:throws`]: /^TwosidedError: .*out of order/,
  [`${kind}:exits`]: /^TwosidedError: .*exited with code 0/,
  [`${kind}:fillsMemory`]: /^TwosidedError: .*memory/,
  [`${kind}:works:absent.js`]: /^TwosidedError: .*Cannot find module/,
  [`${kind}:works:failing-fixtures.js`]: /^TwosidedError: .*must load, and call serve/,
});

it.concurrent("a pool's failures are errors, and a script that never closes it ends", () =>
  expectOutcomes({
    ...failures("pool"),
    "pool:throwsNothing": /^TwosidedError/,
    "pool:neverAnswers": /^TwosidedError: .*before it answered/,
    "pool:returnsAFunction": /^TwosidedError: .*could not be cloned/s,
    poolAborted: /^TimeoutError/,
  }),
);

it.concurrent("a team's failures are errors, and a script that never closes it ends", () =>
  expectOutcomes({
    ...failures("team"),
    teamCallerThrows: /^Error: out of order/,
    teamAborted: /^AbortError/,
  }),
);
