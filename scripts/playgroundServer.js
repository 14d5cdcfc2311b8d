// Serves the playground on loopback, with the UMD bundles and the files that the user names and their side files.
import fs from "node:fs";
import path from "node:path";
import express from "express";
import webpack from "webpack";
import devMiddleware from "webpack-dev-middleware";
import DevServer from "webpack-dev-server";
import { pageScripts, playground } from "../webpack.config.js";

const root = playground.context;

/** Builds the UMD bundle when it is first asked for. Pages of any origin may load it, as Babylon's playground does. */
function serveUmd(middlewares) {
    const headers = { "Access-Control-Allow-Origin": "*" };
    return (request, response, next) => {
        if (!request.url.startsWith("/dist/")) {
            return next();
        }
        middlewares.umd ??= devMiddleware(webpack(pageScripts), {
            publicPath: "/dist/",
            headers,
            stats: "errors-only",
        });
        middlewares.umd(request, response, next);
    };
}

function isOrDescribes(name, heightmap) {
    const stem = path.parse(heightmap.replace(/\.gz$/i, "")).name;
    const isSide = /^(\.\w+)?\.(hdr|prj|wld|aux\.xml|(\w\w|tiff?|png|jpe?g|webp)w)$/i.test(name.slice(stem.length));
    return name === heightmap || (name.startsWith(stem) && isSide && !/\.raw$/i.test(name));
}

const isFile = (input) => !/^https?:\/\//.test(input);

function serveWithSideFiles(given) {
    return ({ params: { name } }, response, next) => {
        const file = path.resolve(path.dirname(given), path.basename(name));
        if (!isOrDescribes(name, path.basename(given))) {
            return next();
        }
        // Most side files are absent, and a browser logs each 404 as an error.
        return fs.existsSync(file) ? response.sendFile(file, { dotfiles: "allow" }) : response.sendStatus(204);
    };
}

/**
 * `heights` and `imagery` are each a file or a URL.
 * @returns the first page's `url`, which shows those that are given, the `origin`, and `close`
 */
export async function startPlayground({ heights, imagery, port = "auto", open = false, query = {} } = {}) {
    const inputs = Object.entries({ heights, imagery }).filter(([, input]) => input);
    const urls = inputs.map(([kind, input]) => [
        kind,
        isFile(input) ? `/${kind}/${encodeURIComponent(path.basename(input))}` : input,
    ]);
    // The Fly page opens the heights, and hands a whole body on. Only the Planet page shows imagery.
    const choice = heights && !imagery && { page: "auto" };
    const search = new URLSearchParams({ ...Object.fromEntries(urls), ...query, ...choice });
    const firstPage = `/${imagery ? "planet" : "fly"}/${search.size ? `?${search}` : ""}`;
    const lazy = {};
    const server = new DevServer(
        {
            host: "127.0.0.1",
            port,
            open: open && firstPage,
            static: { directory: path.join(root, "playground"), serveIndex: false },
            compress: false,
            client: { logging: "error", overlay: { runtimeErrors: false, warnings: false } },
            setupExitSignals: false,
            setupMiddlewares: (middlewares) => {
                const own = express.Router();
                own.get("/", (_, response) => response.redirect(firstPage));
                own.use("/babylon", express.static(path.join(root, "node_modules/babylonjs")));
                own.use("/havok", express.static(path.join(root, "node_modules/@babylonjs/havok/lib/umd")));
                for (const [kind, file] of inputs.filter(([, input]) => isFile(input))) {
                    own.get(`/${kind}/:name`, serveWithSideFiles(file));
                }
                // The dev server's own routes would open any file in an editor.
                const kept = middlewares.filter(({ path }) => !path?.startsWith("/webpack-dev-server"));
                return [{ middleware: serveUmd(lazy) }, ...kept, { middleware: own }];
            },
        },
        webpack({ ...playground, infrastructureLogging: { level: "error" } }),
    );
    await server.start();
    await new Promise((resolve) => server.middleware.waitUntilValid(resolve));
    const origin = `http://127.0.0.1:${server.server.address().port}`;
    return {
        origin,
        url: origin + firstPage,
        async close() {
            await new Promise((resolve) => (lazy.umd ? lazy.umd.close(resolve) : resolve()));
            await server.stop();
            await new Promise((resolve) => server.compiler.close(resolve));
        },
    };
}
