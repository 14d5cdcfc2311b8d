import { describe, expect, test } from "@jest/globals";
import { DerivedSource } from "../../../src/core/derivedSource.js";
import { EditedHeights } from "../../../src/core/edits/editedHeights.js";
import { CoverSource } from "../../../src/core/layers/coverSource.js";
import { Source } from "../../../src/core/source.js";
import { CreateDetailedHeights, CreateImageryFromFunction, OpenHeightsAsync } from "../../../src/index.js";
import { alignSource } from "../../../src/sources/geo/align.js";
import { pngOf } from "../../support/fixtures.js";
import { displace, roughHeights, terrainOf } from "../../support/ground.js";
import { box, loadAsync, watch } from "../../support/sources.js";

const wrappers = {
    "a terrain's surface": (source) => terrainOf(source).surface,
    edits: (source) => new EditedHeights(source),
    "no detail": (source) => CreateDetailedHeights(source, { levels: 0 }),
    "a map that stays in its place": (source) =>
        alignSource(
            source,
            CreateImageryFromFunction(() => []),
        ),
};

/** A terrain whose surface has the default of no member that a source can set. */
async function lowerAsync() {
    const file = await OpenHeightsAsync(
        pngOf(20, 20, (x) => x),
        { bounds: [10, 40, 10.01, 40.01] },
    );
    Object.assign(file, { spacingAliases: [{ x: 2, z: 3 }] });
    const terrain = displace(terrainOf(CreateDetailedHeights(file, { levels: 1 })));
    return { terrain, base: terrain.surface, brush: { x: 3, z: 5.5, radius: 60 } };
}

test("a derived source forwards each method of a source, but those that work through the others", () => {
    const methodsOf = ({ prototype }) => Object.getOwnPropertyNames(prototype);
    const inherited = methodsOf(Source).filter((name) => !methodsOf(DerivedSource).includes(name));
    expect(inherited).toEqual(["readCell", "levelBox"]);
});

describe.each(Object.entries(wrappers))("%s over a source", (_, wrap) => {
    test("has each of its fields", async () => {
        const { base } = await lowerAsync();
        const wrapper = wrap(base);
        const fields = Object.keys(Reflect.construct(Source, [base])).filter((name) => name !== "pendingEdits");
        const pick = (source) => Object.fromEntries(fields.map((name) => [name, source[name]]));
        expect(pick(wrapper)).toEqual(pick(base));
        expect(pick(wrapper)).toMatchObject({ addedLevels: 1, georeference: { crs: "EPSG:4326" } });
        expect(wrapper.getPose()).toEqual({ position: [3, -20, 5.5], scale: [2, 1.5, 0.5], isRightHanded: false });
    });

    test("has its samples, changes and holes", async () => {
        const { terrain, base, brush } = await lowerAsync();
        const wrapper = wrap(base);
        const [watcher, holes] = [watch(wrapper, 0), []];
        wrapper.watchHoles((changed) => holes.push(changed), new AbortController().signal);
        watcher.hold(box(0, 0, 4, 4));
        expect(wrapper.pendingTiles).toBeGreaterThan(0);
        terrain.edits.raise(brush, 9);
        expect(watcher.changes.length).toBe(1);
        expect(await loadAsync(wrapper, 0)).toEqual(await loadAsync(base, 0));
        terrain.edits.cutHole(brush);
        expect([wrapper.isHole(19, 19), wrapper.isHole(0, 0)]).toEqual([true, false]);
        expect(holes.some((changed) => changed.contains(box(19, 19, 20, 20)))).toBe(true);
    });

    test("has its pending edits", async () => {
        const { terrain, base } = await lowerAsync();
        const { pendingEdits } = wrap(base);
        const isPending = () => pendingEdits.some((edits) => edits.isLoading() && edits.willChange(box(0, 0, 1, 1)));
        const load = terrain.edits.loadAsync(await terrain.edits.saveAsync());
        expect(isPending()).toBe(true);
        await load;
        expect(isPending()).toBe(false);
    });

    test("tells nothing to a listener that has stopped", async () => {
        const { terrain, base, brush } = await lowerAsync();
        const changes = [];
        const stop = wrap(base).onChange((changed) => changes.push(changed));
        terrain.edits.raise(brush, 1);
        stop();
        terrain.edits.raise(brush, 1);
        expect(changes.length).toBe(1);
    });
});

test("a terrain over detail waits for a load into the terrain under it", async () => {
    const [saved, lower] = [terrainOf(roughHeights(33)), terrainOf(roughHeights(33))];
    saved.edits.raise({ x: 0, z: 0, radius: 12, hardness: 1 }, 50);
    const upper = terrainOf(CreateDetailedHeights(lower.surface, { levels: 2 }));
    const before = await upper.getHeightAtCoordinatesAsync(1, 2);
    void lower.edits.loadAsync(await saved.edits.saveAsync());
    expect(await upper.getHeightAtCoordinatesAsync(1, 2)).toBeCloseTo(before + 50, 3);
});

test("a terrain over detail waits for those of the lower terrain's edits that reach a point", () => {
    const lower = terrainOf(roughHeights(65));
    const { surface } = terrainOf(CreateDetailedHeights(lower.surface, { levels: 2 }));
    lower.surface.queue.add({ effect: "edit", area: { subject: "heights", boxes: [box(30, 30, 31, 31)] } });
    const waits = (x) => surface.willChange(box(x, 120, x + 1, 121));
    expect([95, 96, 120, 144, 145].map(waits)).toEqual([false, true, true, true, false]);
});

test("the layers' cover is data on the points of the heights, and follows only their paint", () => {
    const { surface, edits } = terrainOf(roughHeights(33));
    const cover = new CoverSource(surface, ["rock"], []);
    const { changes } = watch(cover, 0);
    expect([cover.kind, cover.format, cover.levelBox(2)]).toEqual(["data", surface.format, surface.levelBox(2)]);
    edits.raise({ x: 0, z: 0, radius: 3 }, 1);
    expect(changes).toEqual([]);
    surface.apply([{ layer: "paint rock", level: 0, box: box(4, 4, 5, 5), values: Float32Array.of(1) }]);
    expect(changes).toEqual([[4, 4, 5, 5]]);
});

test("a cover that is finer than its heights changes between a painted sample's neighbours", () => {
    const { surface } = terrainOf(roughHeights(33));
    const splat = { levelFor: () => 2, source: { onChange: () => () => {} } };
    const cover = new CoverSource(surface, ["rock"], [splat]);
    const changes = [];
    cover.onChange((changed) => changes.push(changed, cover.toBase(changed)));
    surface.apply([{ layer: "paint rock", level: 0, box: box(4, 4, 5, 5), values: Float32Array.of(1) }]);
    expect(changes).toEqual([box(13, 13, 20, 20), box(3, 3, 6, 6)]);
});
