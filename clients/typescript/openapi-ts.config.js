export default {
  input: "../../openapi/openapi.json",
  output: { path: process.env.GENERATE_INTO ?? "src/generated", module: { extension: ".js" } },
  logs: { level: "silent", file: false },
};
