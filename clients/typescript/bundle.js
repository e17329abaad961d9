// Builds the client as one ES module, which the service sends as /client.js.

import { build } from "esbuild";

await build({
  entryPoints: ["src/index.ts"],
  outfile: `${process.env.GENERATE_INTO ?? "../../service/sevens_service/web/generated"}/client.js`,
  bundle: true,
  format: "esm",
  target: "es2022",
  banner: { js: "// Generated from clients/typescript by scripts/generate. Do not edit." },
});
