import { spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll, afterEach, beforeAll, expect } from "@jest/globals";
import { launchChromium } from "../../scripts/chromium.js";
import { openWatchedPage } from "./browser.js";

/**
 * Gives a test file the server of `npm start -- ...args`. `open(path)` gives a page of it; a test fails if it leaves
 * anything in that page's `problems`.
 */
export function usePlayground(...args) {
    const opened = [];
    let server;
    const context = {
        browser: null,
        origin: "",
        async open(path, options = {}, prepare = () => {}) {
            const watched = await openWatchedPage(context.browser, {
                viewport: { width: 640, height: 400 },
                ...options,
            });
            opened.push(watched);
            watched.page.setDefaultTimeout(90_000);
            // A script's render loop would queue frames faster than a software renderer draws them. Tests draw by hand.
            await watched.page.addInitScript(() => void (window !== top && (window.requestAnimationFrame = () => 0)));
            await prepare(watched.page);
            await watched.page.goto(context.origin + path);
            return watched;
        },
    };
    beforeAll(async () => {
        server = spawn(process.execPath, ["scripts/start.js", "--port=0", ...args], {
            stdio: ["ignore", "pipe", "inherit"],
        });
        let output = "";
        context.origin = await new Promise((resolve, reject) => {
            server.on("exit", () => reject(new Error(`The playground stopped: ${output}`)));
            server.stdout.on("data", (text) => {
                const [, origin] = /is at (http:\/\/[\d.:]+)\//.exec((output += text)) ?? [];
                return origin && resolve(origin);
            });
        });
        context.browser = await launchChromium();
    });
    afterEach(async () => {
        const pages = opened.splice(0);
        const problems = pages.flatMap((watched) => watched.problems);
        await Promise.all(pages.map(({ page }) => page.close()));
        expect(problems).toEqual([]);
    });
    afterAll(async () => {
        await context.browser?.close();
        if (server.kill()) {
            await once(server, "exit");
        }
    });
    return context;
}
