// A static server on loopback that answers range requests and counts what it sends, for tests and benchmarks.
import { once } from "node:events";
import express from "express";

/** Serves each folder or handler of `routes` under its prefix. `bytesSent` maps a path to the body bytes sent for it. */
export async function serveFiles(routes, headers = {}) {
    const bytesSent = new Map();
    const app = express();
    app.use((request, response, next) => {
        const { path } = request;
        response.set(headers).on("close", () => {
            bytesSent.set(path, (bytesSent.get(path) ?? 0) + Number(response.get("Content-Length") ?? 0));
        });
        next();
    });
    for (const [prefix, folder] of Object.entries(routes)) {
        app.use(prefix, typeof folder === "string" ? express.static(folder) : folder);
    }
    const server = app.listen(0, "127.0.0.1");
    await once(server, "listening");
    return {
        url: `http://127.0.0.1:${server.address().port}`,
        bytesSent,
        close() {
            server.close().closeAllConnections();
            return once(server, "close");
        },
    };
}
