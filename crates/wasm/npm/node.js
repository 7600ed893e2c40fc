import { readFileSync } from "node:fs";
import { initSync } from "./api.js";

initSync({ module: readFileSync(new URL("api_bg.wasm", import.meta.url)) });

export * from "./api.js";
export { default } from "./api.js";
