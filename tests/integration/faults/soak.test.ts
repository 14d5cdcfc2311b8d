import { execFileSync } from "node:child_process";
import { expect, test } from "@jest/globals";
import { bundleScriptAsync } from "../../support/bundle.js";

const frames = Number(process.env.CLIPMAPS_SOAK_FRAMES ?? 1200);
const timeout = 120_000 + 50 * frames;

test(
    `${frames} frames of flight, teleports, edits and a failing server end equal to a fresh build, in flat memory`,
    async () => {
        // It ends only if nothing is left running, and fails on an unhandled rejection.
        const script = await bundleScriptAsync("tests/support/soak.ts");
        const output = execFileSync(process.execPath, [script, String(frames)], { encoding: "utf8", timeout });
        const { slices, errorCount, megabytes, ...outcome } = JSON.parse(output);
        if (process.env.CLIPMAPS_SOAK_FRAMES) {
            console.log(`${errorCount} faults were reported. The second half needed ${megabytes} MB more.`);
        }
        expect(outcome).toEqual({ differences: {}, unsettled: [], freshErrors: [] });
        expect(slices).toBeGreaterThan(65);
        expect(errorCount).toBeGreaterThan(0);
        expect(megabytes).toBeLessThan(6);
    },
    timeout,
);
