import fs from "node:fs";
import { expect, it } from "@jest/globals";
import { OpenHeightsAsync } from "../../../src/sources/open.js";
import { grid, useCommandLine } from "../../support/cli.js";
import { box, loadAsync, pauseAsync } from "../../support/sources.js";

const { at, bake, write } = useCommandLine();

it("fetches no detail of a baked file until its coarsest level is there", async () => {
    const noise = (x, y) => Math.imul(x * x + 7919 * y, 0x9e3779b1) >>> 16;
    write("noise.r16", grid(Uint16Array, 1024, 1024, noise));
    bake("noise.r16");
    const file = fs.readFileSync(at("out.tif"));
    const starts = [];
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const fetch = async (_, { headers }) => {
        const [first, last] = headers.Range.match(/\d+/g).map(Number);
        if (starts.push(first) > 1) {
            await released;
        }
        return new Response(file.subarray(first, last + 1), { status: 206 });
    };
    const heights = await OpenHeightsAsync("out.tif", { fetch });
    const loads = Promise.all([loadAsync(heights, 8), loadAsync(heights, 0, box(0, 0, 1, 1))]);
    await pauseAsync(100);
    const early = [...starts];
    release();
    expect((await loads)[1][0]).toBe(noise(0, 1023));
    // The header, and the one tile of the smallest overview.
    expect(early).toHaveLength(2);
    expect(starts).toHaveLength(3);
});
