import start from "./headroom-web.js";

document.documentElement.toggleAttribute("data-embed", new URLSearchParams(location.search).has("embed"));
await start();
