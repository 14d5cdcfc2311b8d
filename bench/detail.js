// What a tile of synthesized detail costs a worker, beside a tile of the noise mountains that it is laid over.
import { importInternalsAsync } from "./support/internals.js";

const { Box, CreateDetailedHeights, CreateNoiseHeights } = await importInternalsAsync("detail", ["core/box", "index"]);

const tilesPerSide = 8;
const rounds = 5;
const area = new Box().set(0, 0, 64 * tilesPerSide, 64 * tilesPerSide);

/** In Node, jobs run on this thread, so its CPU time is theirs. */
async function millisecondsPerTileAsync(source, level) {
    const start = process.cpuUsage();
    let lease;
    await new Promise((resolve, reject) => {
        lease = source.lease(level, { onArrival: () => source.has(level, area) && resolve(), onError: reject });
        lease.hold(area, 0, 0);
    });
    lease.release();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000 / tilesPerSide ** 2;
}

export default async function () {
    const times = [];
    for (let round = 0; round < rounds; round++) {
        const mountains = CreateNoiseHeights({ spacing: 30 });
        const row = [await millisecondsPerTileAsync(mountains, 0)];
        // Loads the original's tiles around the area, so that they are not counted below.
        await millisecondsPerTileAsync(CreateDetailedHeights(mountains), 3);
        for (const level of [0, 1, 2, 3]) {
            row.push(await millisecondsPerTileAsync(CreateDetailedHeights(mountains), level));
        }
        times.push(row);
    }
    const names = ["noise mountains", ...[0, 1, 2, 3].map((level) => `detail at level ${level}`)];
    return names.map((name, at) => ({
        name: `A 64² tile of ${name}`,
        value: times.map((row) => row[at]).sort((a, b) => a - b)[rounds >> 1],
        unit: "ms",
    }));
}
