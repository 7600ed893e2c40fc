import start from "./headroom-web.js";

await start();
