import { beforeAll, describe, expect, test } from "@jest/globals";
import { useLibraryPage } from "../../support/browser.js";

/* global faults, settleKindsAsync */
const context = useLibraryPage();

beforeAll(() =>
    context.page.evaluate(() => {
        const faults = (globalThis.faults = { next: null, jobs: 0, running: new Set() });
        globalThis.Worker = class extends Worker {
            postMessage(...message) {
                const fault = faults.next;
                faults.next = null;
                faults.jobs++;
                faults.running.add(this);
                // A message with no job in it makes the worker's handler throw, as running out of memory would.
                return fault === "silent" ? super.terminate() : super.postMessage(...(fault ? [null] : message));
            }
            terminate() {
                faults.running.delete(this);
                super.terminate();
            }
        };

        /** Settles every kind over noise, a PNG and a baked mesh, which all come from workers, and disposes them. */
        globalThis.settleKindsAsync = async (fault) => {
            const scene = new BABYLON.Scene(new BABYLON.NullEngine());
            const errors = new Set();
            const onError = ({ message }) => errors.add(message);
            CLIPMAPS.ClipmapManager.Get(scene).onErrorObservable.add(onError);
            const png = await CLIPMAPS.OpenHeightsAsync(await kit.pngAsync(9, 9, (x) => [x, x, x]));
            Object.assign(faults, { next: fault, jobs: 0 });
            const heights = CLIPMAPS.CreateNoiseHeights();
            const options = { heights, generator: () => 0, onError };
            const made = Object.values(kit.kinds).map((create) => create(CLIPMAPS, scene, options));
            const [, terrain, , texture] = made;
            await Promise.all(made.map((each) => each.whenSettledAsync()));
            await texture.addMesh(BABYLON.CreateBox("box", {}, scene), { resolution: 8 });
            const values = [
                terrain.getHeightAtCoordinates(3, 4),
                await new CLIPMAPS.ClipmapTerrain("png", scene, { heights: png }).getHeightAtCoordinatesAsync(1, 0),
            ];
            const isInWorkers = faults.jobs > 0;
            [scene.getEngine(), texture.field, heights, png].forEach((each) => each.dispose());
            await kit.pauseAsync();
            return { values, isInWorkers, errors: [...errors], workersLeft: faults.running.size };
        };
    }),
);

const settleAsync = (fault) => context.page.evaluate((fault) => settleKindsAsync(fault), fault);

describe("every kind of clipmap", () => {
    let healthy;
    beforeAll(async () => void (healthy = await settleAsync(null)));

    test("leaves no worker when it and its sources are disposed", () => {
        expect(healthy).toEqual({ values: [expect.any(Number), 5], isInWorkers: true, errors: [], workersLeft: 0 });
    });

    test.each(["loud", "silent"])("reports a worker's %s crash once, and settles on the same values", async (fault) => {
        expect(await settleAsync(fault)).toEqual({ ...healthy, errors: [expect.stringMatching(/^A worker crashed/)] });
        expect(await context.page.evaluate(() => faults.next)).toBe(null);
        // The worker's own exception may reach the console.
        expect(context.problems.splice(0).filter((text) => !/at onmessage \(blob:/.test(text))).toEqual([]);
    });

    // Last, as a page cannot take back a policy.
    test("settles on the same values where the content security policy forbids workers", async () => {
        await context.page.evaluate(() => {
            const policy = { httpEquiv: "Content-Security-Policy", content: "worker-src 'none'" };
            document.head.append(Object.assign(document.createElement("meta"), policy));
        });
        expect(await settleAsync(null)).toEqual({ ...healthy, isInWorkers: false });
        // The browser itself logs each worker that it refuses.
        expect(context.problems.splice(0).filter((text) => !/Content Security Policy/.test(text))).toEqual([]);
    });
});
