import start from "./headroom-web.js";

document.documentElement.toggleAttribute("data-embed", new URLSearchParams(location.search).has("embed"));

// Both take a while to start, which they can do while the module arrives.
window.firstWorker = new Worker("worker.js", { type: "module" });
firstWorker.addEventListener("error", () => delete window.firstWorker);
indexedDB?.databases?.().catch(() => {});

// A release's module comes deflated, more tightly than a host would do it. A debug build's does not.
const { href } = document.querySelector("link[as=fetch]");
const inflated = ({ body }) =>
  new Response(body.pipeThrough(new DecompressionStream("deflate")), {
    headers: { "Content-Type": "application/wasm" },
  });
await start({ module_or_path: href.endsWith(".wasm") ? href : fetch(href).then(inflated) });
