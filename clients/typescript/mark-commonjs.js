// Node takes a .js file for CommonJS only if the nearest package.json does not say "module".
import { writeFileSync } from "node:fs";

writeFileSync("dist/cjs/package.json", JSON.stringify({ type: "commonjs", sideEffects: false }));
