import zlib from "node:zlib";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, test } from "@jest/globals";
import { ClipmapManager, CreateDetailedHeights, CreateHeightsFromFunction } from "../../../src/index.js";
import { displace, gatedHeights, roughHeights, terrainOf } from "../../support/ground.js";
import { hills, places, planetOf } from "../../support/planetGround.js";
import { boxesOn, frame, heldBy, heldIds } from "../../support/scatter.js";

const origin = Vector3.Zero();
const slope = () => CreateHeightsFromFunction((x) => x / 4);
const idsOf = (scatter, radius = 20) =>
    scatter
        .getInstances(origin, radius)
        .map(({ id }) => id)
        .sort();
const at = (x, z) => ({ position: new Vector3(x, 0, z) });

function forest(options, heights = slope()) {
    const terrain = terrainOf(heights);
    const errors = [];
    ClipmapManager.Get(terrain.getScene()).onErrorObservable.add(({ message }) => errors.push(message));
    return { terrain, edits: terrain.edits, errors, scatter: options === null ? null : boxesOn(terrain, options) };
}

/** Changes the text of a save's last section. */
function tamper(bytes, change) {
    const file = Buffer.from(bytes);
    const start = 24 + file.readUInt32LE(12);
    const head = Buffer.from(change(zlib.gunzipSync(file.subarray(start + 12, -12)).toString()));
    const packed = zlib.gzipSync(head);
    const lengths = Buffer.from(Uint32Array.of(packed.length, head.length, 0).buffer);
    return Buffer.concat([file.subarray(0, start), lengths, packed, file.subarray(-12)]);
}

describe("removing and adding instances", () => {
    test("are steps among the terrain's other edits", () => {
        const { scatter, edits } = forest();
        const states = [idsOf(scatter)];
        const [first, second, third] = states[0];
        const step = (edit) => (edit(), states.push(idsOf(scatter)));
        let added;
        step(() => [first, first].forEach((id) => scatter.removeInstance(id)));
        step(() => (added = scatter.addInstance(at(3, 4))));
        step(() => edits.cutHole({ x: 3, z: 4, radius: 1 }));
        expect([states[1], states[2]]).toEqual([states[0].slice(1), [added, ...states[1]]]);
        expect([first, added].map((id) => scatter.getInstanceById(id))).toEqual([null, null]);
        step(() => {
            edits.beginStroke();
            [second, third, added].forEach((id) => scatter.removeInstance(id));
            edits.fillHole({ x: 3, z: 4, radius: 1 });
            edits.endStroke();
        });
        step(() => edits.clear());
        expect([states[4], states[5]]).toEqual([states[0].slice(3), states[0]]);
        expect(states.slice(1).map(() => (edits.undo(), idsOf(scatter)))).toEqual(states.slice(0, -1).reverse());
        expect(edits.canUndo).toBe(false);
        expect(states.slice(1).map(() => (edits.redo(), idsOf(scatter)))).toEqual(states.slice(1));
    });

    test("reach what is drawn, and undo restores it bit for bit", async () => {
        const { scatter, edits } = forest();
        await scatter.whenSettledAsync();
        const before = heldBy(scatter);
        const many = idsOf(scatter).slice(1, 60);
        scatter.removeInstance(idsOf(scatter)[0]);
        const { totalUploadedBytes } = scatter.stats;
        expect(heldIds(frame(scatter))).toHaveLength(before.length - 1);
        expect(scatter.stats.totalUploadedBytes - totalUploadedBytes).toBeLessThan(totalUploadedBytes / 10);
        edits.beginStroke();
        many.forEach((id) => scatter.removeInstance(id));
        scatter.addInstance({ ...at(2.5, -7), scale: 30 });
        edits.endStroke();
        expect(heldIds(frame(scatter)).filter((id) => many.includes(id))).toEqual([]);
        expect(heldBy(scatter).filter(({ id }) => id.endsWith(",-1"))).toMatchObject([
            { x: expect.closeTo(2.5), y: expect.closeTo(-7) },
        ]);
        // It is culled by its own size.
        expect(scatter.meshes[0].getBoundingInfo().maximum.y).toBeGreaterThan(25);
        void [edits.undo(), edits.undo()];
        expect(heldBy(frame(scatter))).toEqual(before);
    });

    test("an added one stands on the ground whatever the rules say, and moves with the terrain", () => {
        const { scatter, terrain } = forest({ height: [100, 200] });
        const rotationQuaternion = Quaternion.FromEulerAngles(0.3, 1, 0);
        const placement = {
            position: new Vector3(8, 77, -6),
            rotationQuaternion: rotationQuaternion.scale(3),
            scale: 2,
        };
        const id = scatter.addInstance(placement);
        const [added] = scatter.getInstances(origin, 20);
        expect([added.id, added.position.asArray(), added.scale]).toEqual([id, [8, 2, -6], 2]);
        expect(added.rotationQuaternion.equalsWithEpsilon(rotationQuaternion, 1e-6)).toBe(true);
        expect(forest().scatter.addInstance(placement)).toBe(id);
        expect(scatter.addInstance({ ...placement, scale: 2.1 })).not.toBe(id);
        displace(terrain);
        expect(scatter.getInstanceById(id).position.asArray()).toEqual([19, -17, 2.5]);
    });

    test.each([false, true])(
        "on a planet (right-handed: %s) it is upright, or as it was turned, on any face",
        async (rightHanded) => {
            const create = () => planetOf(hills(5, 10), { radius: 1000, spacing: 1, isMoved: true, rightHanded });
            const [planet, other] = [create(), create()];
            const scatter = boxesOn(planet);
            const turn = Quaternion.FromEulerAngles(1, 2, 3);
            const ids = places.flatMap((place) => {
                const position = planet.lonLatToWorld(...place, 30);
                const [upright, turned] = [null, turn].map((rotationQuaternion) =>
                    scatter.getInstanceById(scatter.addInstance({ position, rotationQuaternion })),
                );
                const ground = planet.lonLatToWorld(...place, planet.getHeightAtLonLat(...place));
                expect(Vector3.Distance(upright.position, ground)).toBeLessThan(1e-3);
                expect(
                    Vector3.Up().applyRotationQuaternion(upright.rotationQuaternion).dot(planet.getUp(position)),
                ).toBeCloseTo(1, 5);
                expect(Math.abs(Quaternion.Dot(turned.rotationQuaternion, turn))).toBeCloseTo(1, 5);
                return [upright.id, turned.id];
            });
            await other.edits.loadAsync(await planet.edits.saveAsync());
            const loaded = boxesOn(other);
            expect(ids.map((id) => loaded.getInstanceById(id))).toEqual(ids.map((id) => scatter.getInstanceById(id)));
        },
    );

    test("wait behind a load, but not behind a smoothing, and a save holds just those before it", async () => {
        const saved = forest();
        const [first, second, third] = idsOf(saved.scatter);
        saved.scatter.removeInstance(first);
        const old = saved.scatter.addInstance(at(1, 1));
        const { heights, open } = gatedHeights(() => 0);
        const { scatter, edits } = forest({}, heights);
        void edits.loadAsync(await saved.edits.saveAsync());
        [second, old].forEach((id) => scatter.removeInstance(id));
        const added = scatter.addInstance(at(2, 2));
        await edits.whenAppliedAsync();
        void edits.smoothAsync({ x: 0, z: 0, radius: 5 });
        const file = edits.saveAsync();
        scatter.removeInstance(third);
        expect(scatter._edits.changes.isRemoved(...third.split(/[:,]/).slice(1).map(Number))).toBe(true);
        open();
        const expected = [added, ...idsOf(forest().scatter).slice(2)];
        expect((await scatter.getInstancesAsync(origin, 20)).map(({ id }) => id).sort()).toEqual(
            expected.filter((id) => id !== third),
        );
        await saved.edits.loadAsync(await file);
        expect(idsOf(saved.scatter)).toEqual(expected);
    });

    test.each([{ seed: 2 }, { density: 0.2 }, { range: 44 }, { clumping: 0 }])(
        "the ids of a scatter with %j name none of another's",
        (options) => {
            const theirs = idsOf(forest(options).scatter);
            const { scatter, edits } = forest();
            expect(theirs.length).toBeGreaterThan(50);
            for (const id of theirs) {
                expect(scatter.getInstanceById(id)).toBeNull();
                expect(() => scatter.removeInstance(id)).toThrow("for one seed, density, range and clumping");
            }
            expect(edits.canUndo).toBe(false);
        },
    );

    test("a smaller `thinFrom` draws fewer, and leaves all in their places", () => {
        const [whole, thinned] = [{}, { thinFrom: 10 }].map((options) => frame(forest(options).scatter));
        expect(thinned.stats.instances).toBeLessThan(whole.stats.instances / 2);
        expect(thinned.getInstances()).toEqual(whole.getInstances());
    });

    test("refuse bad input, and make no edit of it", () => {
        const { scatter, terrain, edits } = forest({}, roughHeights(33));
        const [instance] = scatter.getInstances(origin, 10);
        const stamped = ["1,2", "0,0,-1", "0,0,99999", " 0,0,1"].map((rest) => instance.id.replace(/:.*/, `:${rest}`));
        for (const id of [undefined, 3, instance, "oak", "0,0,1", ...stamped]) {
            expect(() => scatter.removeInstance(id)).toThrow("id must be the id of one of this scatter's instances");
        }
        const refusals = [
            [undefined, "position must be a finite Vector3"],
            [origin, "position must be a finite Vector3"],
            [at(NaN, 0), "position must be a finite Vector3"],
            [at(17, 0), "position must be over the terrain, but it is [17, 0, 0]"],
            [{ ...at(0, 0), rotationQuaternion: Vector3.Up() }, "rotationQuaternion must be a finite Quaternion"],
            [{ ...at(0, 0), scale: Vector3.One() }, "scale must be above 0 and at most 120"],
            [{ ...at(0, 0), scale: 0 }, "scale must be above 0"],
            [{ ...at(0, 0), scaling: 2 }, 'A placement has no option "scaling"'],
        ];
        refusals.forEach(([placement, message]) => expect(() => scatter.addInstance(placement)).toThrow(message));
        const twin = boxesOn(terrain, { seed: 5 });
        expect(() => scatter.removeInstance(instance.id)).toThrow(
            "name must be one that no other scatter of its terrain has",
        );
        twin.dispose();
        expect(() => twin.addInstance(at(0, 0))).toThrow("was disposed");
        expect(edits.canUndo).toBe(false);
        expect(scatter.getInstanceById(scatter.addInstance(at(16, 16)))).not.toBeNull();
    });
});

describe("a save of instances", () => {
    test("holds 10,000 felled trees in few bytes, for a scatter that is made after it is loaded", async () => {
        const { scatter, edits } = forest({ seed: 1 });
        const all = idsOf(scatter, 200);
        all.slice(0, 10_000).forEach((id) => scatter.removeInstance(id));
        const bytes = await edits.saveAsync();
        expect(bytes.length).toBeLessThan(100_000);
        const { terrain, errors } = forest(null);
        await terrain.edits.loadAsync(bytes);
        expect(await terrain.edits.saveAsync()).toEqual(bytes);
        const [loaded, bushes] = ["trees", "bushes"].map((name) => boxesOn(terrain, { seed: 1 }, name));
        expect(all.length).toBeGreaterThan(11_000);
        expect([idsOf(loaded, 200), idsOf(bushes, 200), errors]).toEqual([all.slice(10_000), all, []]);
        terrain.edits.undo();
        expect(idsOf(loaded, 200)).toEqual(all);
    });

    test.each([{ seed: 2 }, { density: 0.2 }, { range: 44 }, { clumping: 0 }])(
        "fells nothing of a scatter with %j, says so, and stays whole",
        async (options) => {
            const saved = forest();
            idsOf(saved.scatter)
                .slice(0, 30)
                .forEach((id) => saved.scatter.removeInstance(id));
            const added = saved.scatter.addInstance(at(1, 1));
            const bytes = await saved.edits.saveAsync();
            const { scatter, terrain, edits, errors } = forest(options);
            const expected = [added, ...idsOf(scatter)];
            await edits.loadAsync(bytes);
            expect(idsOf(scatter)).toEqual(expected);
            scatter.dispose();
            expect(idsOf(boxesOn(terrain, options))).toEqual(expected);
            const message = expect.stringMatching(/remove 30 of .* "trees" that had another seed.* none is removed/);
            expect([errors, await edits.saveAsync()]).toEqual([[message, message], bytes]);
        },
    );

    test("fells the same trees where other rules and more detail have left them in their places", async () => {
        const create = () => roughHeights(65, 65, 2);
        const saved = forest({}, create());
        const felled = saved.scatter.getInstances(origin, 20).slice(0, 40);
        felled.forEach(({ id }) => saved.scatter.removeInstance(id));
        const added = saved.scatter.addInstance(at(7, -9));
        const { scatter, edits, errors } = forest({ scale: [2, 3] }, CreateDetailedHeights(create(), { spacing: 0.5 }));
        const placeOf = ({ position }) => [position.x, position.z].map((each) => +each.toFixed(6));
        await scatter.getInstancesAsync(origin, 20);
        expect(felled.map(({ id }) => placeOf(scatter.getInstanceById(id)))).toEqual(felled.map(placeOf));
        await edits.loadAsync(await saved.edits.saveAsync());
        expect([idsOf(scatter), placeOf(scatter.getInstanceById(added)), errors]).toEqual([
            idsOf(saved.scatter),
            [7, -9],
            [],
        ]);
    });

    test("an added one has the same id with any detail, and so takes no other's place", async () => {
        const saved = forest();
        const id = saved.scatter.addInstance(at(8, 8));
        const { scatter, edits } = forest({ height: [100, 200] }, CreateDetailedHeights(slope(), { levels: 1 }));
        await edits.loadAsync(await saved.edits.saveAsync());
        expect([scatter.addInstance(at(8, 8)), scatter.addInstance(at(4, 4))]).toEqual([
            id,
            saved.scatter.addInstance(at(4, 4)),
        ]);
        expect((await scatter.getInstancesAsync(origin, 20)).map(({ position }) => position.x)).toEqual([8, 4]);
    });

    test.each([
        ['"scale":1', '"scale":-1'],
        ['"at":[1,1]', '"at":[1,null]'],
        ['"rotation":[0,0,0,1]', '"rotation":[0,0,0,0]'],
        ['"lattice":[', '"lattice":[1,'],
        ['"scatter":"trees"', '"scatter":"rocks"'],
    ])("is refused with %s changed to %s", async (from, to) => {
        const { scatter, edits } = forest();
        scatter.removeInstance(idsOf(scatter)[0]);
        scatter.addInstance(at(1, 1));
        const bytes = await edits.saveAsync();
        await edits.loadAsync(tamper(bytes, (text) => text));
        await expect(edits.loadAsync(tamper(bytes, (text) => text.replace(from, to)))).rejects.toThrow("damaged");
    });
});
