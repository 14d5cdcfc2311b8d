import { spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll, afterEach, beforeAll, expect } from "@jest/globals";
import { launchBrowser, openWatchedPage } from "./browser.js";

/**
 * Runs in each frame of a page. A software renderer takes seconds to draw a terrain, so render loops run slowly and
 * leave it out, and a script's loop does not run at all. The frames that tests draw by hand are whole.
 */
function spareTheRenderer() {
    let isSparing = false;
    const unlessSparing = ({ prototype }, name, isInstanced) => {
        const draw = prototype[name];
        prototype[name] = function (...args) {
            return isSparing && isInstanced(...args) ? undefined : draw.apply(this, args);
        };
    };
    unlessSparing(WebGL2RenderingContext, "drawElementsInstanced", () => true);
    unlessSparing(GPURenderPassEncoder, "drawIndexed", (_, instances) => instances > 1);
    globalThis.withoutInstances = (render) => {
        isSparing = true;
        try {
            render(performance.now());
        } finally {
            isSparing = false;
        }
    };
    window.requestAnimationFrame = (render) => (window === top ? setTimeout(withoutInstances, 50, render) : 0);
    window.cancelAnimationFrame = (timer) => clearTimeout(timer);
}

/**
 * Gives a test file the server of `npm start -- ...args`. `open(path)` gives a page of it; a test fails if it leaves
 * anything in that page's `problems`.
 */
export function usePlayground({ args = [], ...launchOptions } = {}) {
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
            watched.page.setDefaultTimeout(150_000);
            await watched.page.addInitScript(spareTheRenderer);
            await prepare(watched.page);
            await watched.page.goto(context.origin + path);
            return watched;
        },
    };
    beforeAll(async () => {
        server = spawn(process.execPath, ["scripts/start.js", "--port=0", ...args], {
            stdio: ["ignore", "pipe", "pipe"],
        });
        // Its esbuild can outlive it, and would hold an inherited stream open for whoever reads the tests' output.
        server.stderr.on("data", (text) => process.stderr.write(text));
        let output = "";
        context.origin = await new Promise((resolve, reject) => {
            server.on("exit", () => reject(new Error(`The playground stopped: ${output}`)));
            server.stdout.on("data", (text) => {
                const [, origin] = /is at (http:\/\/[\d.:]+)\//.exec((output += text)) ?? [];
                return origin && resolve(origin);
            });
        });
        context.browser = await launchBrowser(launchOptions);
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
