import { expect, test } from "vitest";
import { published, root } from "../scripts/workspaces.js";

const ranges = published.flatMap(({ dependencies = {} }) => Object.entries(dependencies));
const sibling = (name) => published.find((workspace) => workspace.name === name);

// An install from git reads only the root's package.json, so that repeats what the packages declare.
test("the root names each package as a peer, since turbo rebuilds all when a dependency changes", () => {
  const links = published.map(({ name, folder }) => [name, `file:${folder}`]);
  expect(root.peerDependencies).toEqual(Object.fromEntries(links));
});

test("the root depends on all that the packages need, in the same ranges", () => {
  const onOthers = ranges.filter(([name]) => !sibling(name));
  expect(root.dependencies).toEqual(Object.fromEntries(onOthers));
  expect(onOthers).toEqual(onOthers.map(([name]) => [name, root.dependencies[name]]));
});

test("the root offers each package's commands", () => {
  const commands = published.flatMap(({ bin = {}, folder }) =>
    Object.entries(bin).map(([command, path]) => [command, `${folder}/${path}`]),
  );
  expect(root.bin).toEqual(Object.fromEntries(commands));
});

// What siblings share under /internal may change in any release.
test("a package asks for the exact, current version of each sibling", () => {
  const onSiblings = ranges.filter(([name]) => name.startsWith("@twosided/"));
  expect(onSiblings).toEqual(onSiblings.map(([name]) => [name, sibling(name).version]));
});
