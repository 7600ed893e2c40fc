// Fetches what the first picture does not need. crates/pack fills in the release, and adds a line for each part.
import { initSync } from "./headroom-web.js";

const RELEASE = { folder: "", hasFastEngine: false };

const address = (file) => new URL(`${RELEASE.folder}/${file}`, import.meta.url).href;
const loads = new Map();

// A file fills its places in the table and the memory, which must happen only once. One that failed can be tried again.
function load(file) {
  if (!loads.has(file)) {
    const loading = WebAssembly.instantiateStreaming(fetch(address(`${file}.wasm`)), { __wasm_split: initSync() });
    loading.catch(() => loads.delete(file));
    loads.set(file, loading);
  }
  return loads.get(file);
}

// What wasm-split's macro calls, with a function of the table that hears whether the part is here.
export const part = (files) => async (callback, data) => {
  const outcomes = await Promise.allSettled(files.map(load));
  const failure = outcomes.find((outcome) => outcome.reason);
  if (failure) console.error(failure.reason);
  initSync().__indirect_function_table.get(callback)(data, !failure);
};

// Its script and its module.
export async function fetchFastEngine() {
  if (!RELEASE.hasFastEngine) throw new Error("This build has no fast engine.");
  return [address("fast.js"), await WebAssembly.compileStreaming(fetch(address("fast_bg.wasm")))];
}
