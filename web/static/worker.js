import { initSync } from "./headroom-web.js";

// The page hands over its module, whose `main` takes all later messages.
addEventListener("message", ({ data }) => initSync({ module: data }), { once: true });
