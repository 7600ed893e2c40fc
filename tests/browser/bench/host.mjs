// Serves the built page as a static host does, with gzip and a cache lifetime, over a line of a given speed.
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const PIECE_BYTES = 16_384;

/**
 * The line is slowed here, since the browser's own throttling leaves its workers out.
 * @param {string} folder
 */
export async function host(folder) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = new Map(
    names
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name.replaceAll(sep, "/"), gzipSync(readFileSync(join(folder, name)))]),
  );
  const line = { bitsPerSecond: Infinity, delayMs: 0, busyUntil: 0 };
  /** @type {{ name: string, bytes: number, at: number }[]} */
  const requests = [];

  const server = createServer(async (request, response) => {
    const name = request.url?.slice(1) || "index.html";
    const body = files.get(name);
    if (!body) return void response.writeHead(404).end();
    requests.push({ name, bytes: body.length, at: Date.now() });
    await sleep(line.delayMs);
    response.writeHead(200, {
      "content-type": TYPES[extname(name)] ?? "application/octet-stream",
      "content-encoding": "gzip",
      "cache-control": "max-age=600",
    });
    const startedAt = performance.now();
    for (let sent = 0; sent < body.length; sent += PIECE_BYTES) {
      const piece = body.subarray(sent, sent + PIECE_BYTES);
      line.busyUntil = Math.max(line.busyUntil, startedAt) + (piece.length * 8000) / line.bitsPerSecond;
      if (line.busyUntil > performance.now()) await sleep(line.busyUntil - performance.now());
      response.write(piece);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/`, line, requests, close: () => server.close().closeAllConnections() };
}
