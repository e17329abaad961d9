// Gives the type checker the source of client.js.
export * from "../../../../clients/typescript/src/index.js";
export type * as api from "../../../../clients/typescript/src/generated/index.js";
