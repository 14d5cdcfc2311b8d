import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { serveFiles } from "../../../scripts/fileServer.js";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "clipmaps-"));
const name = "<b>hill #1 & 100%.r16";
fs.mkdirSync(path.join(folder, "given"));
for (const [file, contents] of Object.entries({
    [`given/${name}`]: "heights",
    "given/.env": "private",
    "given/beside.r16": "private",
    "above.r16": "private",
})) {
    fs.writeFileSync(path.join(folder, file), contents);
}
afterAll(() => fs.rmSync(folder, { recursive: true }));

/** Sends the path as it is, where `fetch` would resolve its dots. */
async function getAsync(origin, path, headers = {}) {
    const [response] = await once(http.get(origin, { path, headers }), "response");
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

/** Ways to name a file in the parent of the folder at `prefix`. */
const waysUp = (prefix, file) => ["../", "..%2F", "%2e%2e/", "..%5C"].map((up) => `${prefix}/${up}${file}`);

async function expectRefusedAsync(origin, paths) {
    const statuses = await Promise.all(paths.map(async (each) => [each, (await getAsync(origin, each)).status]));
    expect(statuses.filter(([, status]) => status !== 403 && status !== 404)).toEqual([]);
}

describe("npm start", () => {
    const logListeners = `
        import net from "node:net";
        const { listen } = net.Server.prototype;
        net.Server.prototype.listen = function (...options) {
            return listen.apply(this.once("listening", () => console.log("listens on", this.address().address)), options);
        };`;
    let server, origin;
    let output = "";
    beforeAll(async () => {
        const preload = `--import=data:text/javascript,${encodeURIComponent(logListeners)}`;
        const file = path.join(folder, "given", name);
        server = spawn(process.execPath, [preload, "scripts/start.js", "--port=0", file], {
            stdio: ["ignore", "pipe", "inherit"],
        });
        origin = await new Promise((resolve, reject) => {
            server.on("exit", () => reject(new Error(`The playground stopped: ${output}`)));
            server.stdout.on("data", (part) => {
                const [, origin] = /is at (http:\/\/[\d.:]+)\//.exec((output += part)) ?? [];
                return origin && resolve(origin);
            });
        });
    });
    afterAll(() => server.kill() && once(server, "exit"));

    test("listens on loopback alone, for pages and for what is bundled late", () => {
        const addresses = output.match(/(?<=listens on ).*/g);
        expect(addresses.length).toBeGreaterThanOrEqual(2);
        expect(new Set(addresses)).toEqual(new Set(["127.0.0.1"]));
    });

    test("serves its file, whatever the name, to its own pages alone", async () => {
        const { location } = (await getAsync(origin, "/")).headers;
        const url = new URL(location, origin).searchParams.get("heights");
        const { body, headers } = await getAsync(origin, url);
        expect([body, headers["access-control-allow-origin"]]).toEqual(["heights", undefined]);
        expect((await getAsync(origin, url, { Host: "elsewhere.test" })).status).toBe(403);
    });

    test("serves nothing else of the user's or the project's, and has no route that starts a program", () =>
        expectRefusedAsync(origin, [
            ...["/heights/", "/heights/beside.r16", "/heights/.env", ...waysUp("/heights", "above.r16")],
            ...[
                "/package.json",
                "/src/index.ts",
                ...waysUp("", "package.json"),
                ...waysUp("/babylon", "jest/package.json"),
            ],
            ...["/webpack-dev-server", "/webpack-dev-server/open-editor", "/webpack-dev-server/invalidate"],
        ]));
});

test("the file server of tests and benchmarks serves only the folder that it was given", async () => {
    const server = await serveFiles({ "/data": path.join(folder, "given") });
    try {
        expect((await getAsync(server.url, `/data/${encodeURIComponent(name)}`)).body).toBe("heights");
        await expectRefusedAsync(server.url, ["/", "/data/", "/data/.env", ...waysUp("/data", "above.r16")]);
    } finally {
        await server.close();
    }
});
