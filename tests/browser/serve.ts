import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

const subPath = "/some/sub-path/";

/** Serves dist/ under a sub-path, as GitHub Pages does, and tells the tests where. */
export default async function serve() {
  const files = sirv(fileURLToPath(new URL("../../dist", import.meta.url)), { dev: true });
  const server = createServer((request, response) => {
    if (request.url?.startsWith(subPath)) {
      request.url = request.url.slice(subPath.length - 1);
      files(request, response);
    } else {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  process.env.HEADROOM_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}${subPath}`;
  return () => void server.close();
}
