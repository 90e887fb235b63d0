export default {
  entry: ["src/cli.ts", "src/worker.ts"],
  format: "esm",
  target: "es2023",
  clean: true,
};
