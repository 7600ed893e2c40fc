import start from "./headroom-web.js";

document.documentElement.toggleAttribute("data-embed", new URLSearchParams(location.search).has("embed"));

// A release's module comes deflated, more tightly than a host would do it. A debug build's does not.
const { href } = document.querySelector("link[as=fetch]");
const inflated = ({ body }) =>
  new Response(body.pipeThrough(new DecompressionStream("deflate")), {
    headers: { "Content-Type": "application/wasm" },
  });
await start({ module_or_path: href.endsWith(".wasm") ? href : fetch(href).then(inflated) });
