import { beforeAll, expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();
beforeAll(() => context.page.addScriptTag({ url: "/page/scatterLevels.js", type: "module" }));

describeOnBothBackEnds(context, (run, backEnd) => {
    test("an instance cross-fades between levels with no gap, and takes a material that is assigned later", async () => {
        const { counts, later, picture } = await run(async () => {
            const { scatter, near, glow, count, steadyAsync, dataUrl } = await scatterLevels.oneBallAsync();
            const start = scatter.focus.x;
            let picture;
            const counts = Array.from({ length: 41 }, (_, step) => {
                scatter.focus.x = start + 25 + step / 4;
                const found = count();
                picture = found.red > found.blue ? dataUrl() : picture;
                return found;
            });
            scatter.focus.x = start;
            near.material = glow(0, 1, 0);
            count();
            await steadyAsync();
            return { counts, picture, later: count() };
        });
        savePicture(`scatter-fade-${backEnd}`, picture);
        const whole = counts[0].red;
        expect(whole).toBeGreaterThan(500);
        expect(counts.at(-1).blue).toBe(whole);
        expect(counts.map(({ red, blue }) => red + blue)).toEqual(counts.map(() => whole));
        expect(Math.max(...counts.slice(1).map(({ red }, at) => counts[at].red - red))).toBeLessThan(0.25 * whole);
        expect(later).toMatchObject({ green: whole, red: 0 });
    });

    test("a coarser level casts the shadows of a finer one", async () => {
        const shadowed = await run(async () => {
            const areas = [];
            for (const shadowLod of [0, 1]) {
                const { count } = await scatterLevels.oneBallAsync({ shadowLod, farSize: 0.5, hasShadows: true });
                areas.push(count().black);
            }
            return areas;
        });
        expect(shadowed[0]).toBeGreaterThan(300);
        expect(shadowed[1] / shadowed[0]).toBeCloseTo(0.25, 1);
    });

    test("no instance is lost where a list takes several draws", async () => {
        const { instances, draws, missing, picture } = await run(() => scatterLevels.crowdAsync());
        savePicture(`scatter-crowd-${backEnd}`, picture);
        expect(instances).toBeGreaterThan(4000);
        expect(draws).toBeGreaterThan(1);
        expect(missing).toBe(0);
    });

    test.each([false, true])(
        "a forest goes on in the ground's colour, where it would grow (a planet: %s)",
        async (isRound) => {
            const result = await run((isRound) => scatterLevels.farForestAsync(isRound), isRound);
            savePicture(`scatter-far-${isRound ? "planet" : "flat"}-${backEnd}`, result.picture);
            expect(result.drawn).toBe(0);
            expect(result.low[1] - result.low[0]).toBeGreaterThan(100);
            expect(result.high).toEqual([255, 255, 255]);
            const { halved, reddened, ...overlay } = result.overlay;
            expect(overlay).toEqual({
                name: "forest far ground",
                isListed: true,
                ofPlain: null,
                ofThinned: true,
                ofDisposed: null,
                staysListed: false,
            });
            expect(halved[0] - result.low[0]).toBeGreaterThan(40);
            expect(halved[0]).toBeLessThan(230);
            expect(reddened[0] - reddened[1]).toBeGreaterThan(100);
            expect(result.afterwards).toEqual([255, 255, 255]);
        },
    );
});
