import init from "./api.js";

await init();

export * from "./api.js";
export { default } from "./api.js";
