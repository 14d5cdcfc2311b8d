// Takes one contender through one race, in a page of its own.
import { median, percentile } from "../page.js";
import { traceFramesAsync } from "../trace.js";

/** Calls `use(call, page)` on a page with an empty cache, where `call(name)` runs that step of `folder`'s race.js. */
export async function withContender({ browser, server }, file, { folder = "peers", link, ...options }, use) {
    const page = await browser.newPage();
    try {
        page.on("pageerror", console.error);
        await page.goto(`${server.url}/bench/support/${folder}/index.html`);
        const enterAsync = async (entry) => (await import("./race.js")).enterAsync(...entry);
        const steps = await page.evaluateHandle(enterAsync, [file, options]);
        if (link) {
            // From here on, so that it also holds up the scripts that a library loads late.
            const session = await page.context().newCDPSession(page);
            await session.send("Network.enable");
            await session.send("Network.emulateNetworkConditions", {
                ...{ offline: false, latency: link.milliseconds },
                ...{ downloadThroughput: (link.megabits * 1e6) / 8, uploadThroughput: -1 },
            });
        }
        return await use((name) => steps.evaluate((all, step) => all[step](), name), page);
    } finally {
        await page.close();
    }
}

/** The path and bytes of each tile that the server has sent since the last call. */
export function takeTiles({ bytesSent }) {
    const tiles = [...bytesSent].filter(([path]) => path.startsWith("/tiles/"));
    bytesSent.clear();
    return tiles;
}

export const megabytesOf = (tiles) => tiles.reduce((sum, [, bytes]) => sum + bytes / 1e6, 0);

/** A step's result, with the main thread's milliseconds in its frames. */
export async function traceStepAsync(page, stepAsync) {
    const { result, frames } = await traceFramesAsync(page, stepAsync);
    const mean = frames.reduce((sum, time) => sum + time) / frames.length;
    return { ...result, median: median(frames), slowest: percentile(frames, 0.99), mean };
}

/** Gives the measures that bench/peers.js names. */
export function runAsync(context, file, race) {
    const takeMegabytes = () => megabytesOf(takeTiles(context.server));
    const flyAsync = async (call, page) => ({
        ...(await traceStepAsync(page, () => call("flyAsync"))),
        flightMegabytes: takeMegabytes(),
    });
    return withContender(context, file, race, async (call, page) => {
        takeMegabytes();
        const start = { ...(await call("startAsync")), firstMegabytes: takeMegabytes() };
        // Over a slow link, a flight would only show which library falls further behind.
        const flight = race.link ? {} : await flyAsync(call, page);
        const teleport = { ...(await call("teleportAsync")), teleportMegabytes: takeMegabytes() };
        const around = race.link
            ? {}
            : { ...(await call("lookAroundAsync")), aroundMegabytes: teleport.teleportMegabytes + takeMegabytes() };
        return { ...start, ...flight, ...teleport, ...around };
    });
}
