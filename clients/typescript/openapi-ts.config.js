export default {
  input: "../../openapi/openapi.json",
  output: { path: "src/generated", module: { extension: ".js" } },
  logs: { level: "silent", file: false },
};
