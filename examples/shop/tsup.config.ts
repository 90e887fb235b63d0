export default {
  entry: ["src/cli.ts", "src/server-worker.ts", "src/learner-worker.ts"],
  format: "esm",
  target: "es2023",
  clean: true,
};
