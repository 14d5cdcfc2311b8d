import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { describe, expect, it } from "@jest/globals";
import { Box } from "../../../src/core/box.js";
import { axisAlong, axisOf, faceBeyond } from "../../../src/core/planet/cube.js";
import {
    ClipmapManager,
    ClipmapTerrain,
    CreateHeightsFromFunction,
    CreateHeightsShape,
    CreatePlanetHeightsFromFunction,
    TerrainLayers,
    TerrainScatter,
    TextureClipmap,
} from "../../../src/index.js";
import { nullScene, whenBuiltAsync } from "../../support/nullScene.js";
import { cornerLatitude, hills, planetOf } from "../../support/planetGround.js";
import { hash } from "../../support/page/grounds.js";

function look(planet, from, to) {
    const camera = planet.getScene().activeCamera;
    camera.position.copyFrom(planet.lonLatToWorld(...from));
    camera.upVector = planet.getUp(camera.position);
    camera.setTarget(planet.lonLatToWorld(...to));
    camera.maxZ = 1e8;
}

describe("a planet's view", () => {
    it("holds an Earth's heights and normals at 0.6 m in under 128 MB", () => {
        const planet = planetOf(() => 0, { gridSize: 255 });
        expect(planet.heightClipmap.source.spacing.x).toBeCloseTo(0.6, 1);
        expect(planet.stats.gpuBytes).toBeLessThan(128e6);
    });

    it.each(["view", "around"])(
        "shows only what has arrived, alike on both sides of each edge, with preload %s",
        (preload) => {
            let frame = 0;
            const asked = new Map();
            const isThere = (level, x, y) => {
                const key = String([level, x, y]);
                asked.set(key, asked.get(key) ?? frame);
                return frame - asked.get(key) > 12 * hash(x + 99 * level, y);
            };
            const late = (source) =>
                Object.assign(source, {
                    has(level, { min, max }) {
                        const corners = [min[0], max[0] - 1].flatMap((x) => [min[1], max[1] - 1].map((y) => [x, y]));
                        return level > 5 || corners.every(([x, y]) => isThere(level, x >> 6, y >> 6));
                    },
                });
            const planet = planetOf(hills(5, 30), { radius: 5000, wrap: late });
            const scene = planet.getScene();
            const charts = planet.heightClipmap._charts.all;
            planet.preload = preload;
            ClipmapManager.Get(scene).budget = { milliseconds: 1000 };
            const faults = [];
            let partlyShown = 0;
            for (; frame < 400 && (frame < 90 || !planet.isSettled); frame++) {
                const [way, turn] = [Math.min(frame, 90), Math.min(frame, 90) / 9];
                const place = [43.5 + 0.03 * way, cornerLatitude - 1.2 + 0.02 * way];
                look(planet, [...place, 8], [place[0] + Math.cos(turn), place[1] + Math.sin(turn), 0]);
                scene.render();
                charts.forEach(({ stack, demand }, face) =>
                    stack.fades.forEach((fade, level) => {
                        const { valid, whole } = stack.levels[level].window;
                        for (const [index, name] of level < demand.firstLevel ? [] : ["from", "to"].entries()) {
                            const shown = fade[name];
                            if (!valid.contains(new Box().copyFrom(shown).intersectInPlace(whole))) {
                                faults.push(`${frame}: face ${face} shows what it lacks of level ${level}`);
                            }
                            // A face's room along its third axis is how far the next face's rectangle passes their edge.
                            const next = faceBeyond(face, 0, true);
                            const across = +(axisAlong(next, 1) === axisOf(face));
                            const [other, plane] = [charts[next].stack.fades[level][name], demand.planeAt(level)];
                            const room = Math.max(Math.min(plane - other.min[across], other.max[across] - plane), 0);
                            const along = [other.min[1 - across], other.max[1 - across], room];
                            if (!other.isEmpty && !shown.isEmpty) {
                                partlyShown += +Number.isFinite(along[0]);
                                if (String(along) !== String([shown.min[1], shown.max[1], fade.rooms[index]])) {
                                    faults.push(`${frame}: faces ${face} and ${next} differ at level ${level}`);
                                }
                            }
                        }
                    }),
                );
            }
            expect(faults).toEqual([]);
            expect(partlyShown).toBeGreaterThan(10);
            expect(planet.isSettled).toBe(true);
            expect(charts.map(({ stack }) => stack.coarsestLateInView)).toEqual(Array(6).fill(-1));
        },
    );

    it("loads only coarse levels from far away, and the rest of the pyramid on the way down", async () => {
        const planet = planetOf(hills(100, 3000), { spacing: 3000, gridSize: 63 });
        const uploadsFrom = async (height) => {
            look(planet, [10, 10, height], [10, 10.1, 0]);
            await planet.whenSettledAsync();
            return planet.stats.totalUploadedBytes;
        };
        const pyramids = 6 * 64 * 64 * 8;
        expect(await uploadsFrom(5e7)).toBeLessThan(pyramids);
        expect(await uploadsFrom(2e6)).toBeGreaterThan(2 * pyramids);
    });

    it("has its default material colour a sea once it has one", () => {
        const planet = planetOf(() => 0);
        expect(planet.material.getBlockByName("sea")).toBeNull();
        planet.seaLevel = 5;
        expect(planet.meshes[0].material.getBlockByName("sea")).not.toBeNull();
    });

    it("loads less for what a camera sees than all round, and draws nothing beyond the horizon", async () => {
        const [ahead, around] = await Promise.all(
            ["view", "around"].map(async (preload) => {
                const planet = planetOf(hills(100, 3000), { spacing: 30, gridSize: 127 });
                planet.preload = preload;
                look(planet, [10, 10, 500], [10, 10.1, 0]);
                await planet.whenSettledAsync();
                return planet;
            }),
        );
        expect(ahead.stats.totalUploadedBytes).toBeLessThan(0.6 * around.stats.totalUploadedBytes);

        const scene = ahead.getScene();
        look(ahead, [10, 10, 500], [10, 10.001, 0]);
        scene.render();
        expect(ahead._views.first.allRings.map((rings) => rings.cull() > 0)).toEqual([true, ...Array(5).fill(false)]);
    });
});

describe("a scatter on a planet", () => {
    const scatterOn = async (planet, place, options = {}) => {
        const mesh = CreateBox("box", {}, planet.getScene());
        mesh.material = new StandardMaterial("box", planet.getScene());
        planet.focus = planet.lonLatToWorld(...place);
        const scatter = new TerrainScatter("boxes", planet, {
            mesh,
            density: 0.05,
            range: 150,
            clumping: 0,
            ...options,
        });
        await scatter.whenSettledAsync();
        return scatter;
    };

    it.each([
        ["a face's middle", [0, 90]],
        ["an edge", [-45, 0]],
        ["a corner", [135, -cornerLatitude]],
    ])("has its density at %s, with each instance upright on the ground", async (_, place) => {
        const planet = planetOf(hills(6, 40), { radius: 2e4, isMoved: true, rightHanded: place[0] < 0 });
        const instances = (await scatterOn(planet, place)).getInstances(planet.focus, 80);
        expect(instances.length / (0.05 * Math.PI * 80 ** 2)).toBeCloseTo(1, 1);
        for (const { position, rotationQuaternion } of instances) {
            const [longitude, latitude, height] = planet.worldToLonLat(position);
            expect(height).toBeCloseTo(planet.getHeightAtLonLat(longitude, latitude), 3);
            expect(Vector3.Up().applyRotationQuaternion(rotationQuaternion).dot(planet.getUp(position))).toBeCloseTo(
                1,
                5,
            );
        }
    });

    it("keeps out of the sea and to its slopes, and holds cells only on the faces in range", async () => {
        const planet = planetOf(hills(30, 30), { radius: 2e4, seaLevel: 0 });
        const scatter = await scatterOn(planet, [45, cornerLatitude], { slope: [0, 15] });
        const instances = scatter.getInstances();
        const places = instances.map(({ position }) => planet.worldToLonLat(position));
        const slopes = instances.map(({ position }, at) =>
            Math.acos(planet.getNormalAtLonLat(places[at][0], places[at][1]).dot(planet.getUp(position))),
        );
        expect(Math.floor(Math.min(...places.map((place) => place[2])))).toBe(0);
        expect((Math.max(...slopes) * 180) / Math.PI).toBeCloseTo(15, 0);

        const atCorner = scatter.stats.gpuBytes;
        planet.focus = planet.lonLatToWorld(180, 0);
        await scatter.whenSettledAsync();
        expect(scatter.stats.gpuBytes).toBe(atCorner / 3);
    });
});

describe("what goes only with flat ground or only with a planet", () => {
    const messagesOf = (scene) => {
        const messages = [];
        ClipmapManager.Get(scene).onErrorObservable.add(({ message }) => messages.push(message));
        return messages;
    };

    it("is refused by the other", async () => {
        const scene = nullScene();
        const heights = CreatePlanetHeightsFromFunction(() => 0);
        expect(() => new ClipmapTerrain("flat", scene, { heights })).toThrow(/ClipmapPlanet takes/);
        expect(() => CreateHeightsShape(heights)).toThrow(/A planet.s heights cannot be a shape/);
        expect(() => new TextureClipmap("map", scene, { source: heights })).toThrow(/planet.addMap/);
        const layers = await TerrainLayers.CreateAsync(
            planetOf(() => 0, { scene }),
            { layers: [{ name: "grass", albedo: Color3.Green() }] },
        );
        expect(() => (layers.cacheSize = 256)).toThrow(/0 on a planet/);
        expect(() => layers.getLayerAtCoordinates(0, 0)).toThrow(/getLayerAtPosition/);
        expect(await layers.getLayerAtPositionAsync(new Vector3(0, 0, 7e6))).toBe("grass");
    });

    it("is a material's build, which is made anew for a planet that has it alone", async () => {
        const scene = nullScene();
        new HemisphericLight("sky", Vector3.Up(), scene);
        const messages = messagesOf(scene);
        const terrain = new ClipmapTerrain("flat", scene, {
            heights: CreateHeightsFromFunction(() => 0),
            gridSize: 15,
        });
        const material = (terrain.material = terrain._materials.createDefault());
        expect((await whenBuiltAsync(material)).vertex).not.toContain("clipmapShape");

        const [mesh] = planetOf(() => 0, { scene, material }).meshes;
        material.isReadyForSubMesh(mesh, mesh.subMeshes[0]);
        expect(messages).toEqual([expect.stringMatching(/"planet" cannot share the material .* with "flat"/)]);
        terrain.dispose();
        const built = new Promise((resolve) => material.onBuildObservable.addOnce(resolve));
        material.isReadyForSubMesh(mesh, mesh.subMeshes[0]);
        await built;
        expect(material.compiledShaders).toContain("clipmapShape");
    });

    it("includes a scale, which is reported", async () => {
        const planet = planetOf(() => 0, { radius: 1000 });
        const messages = messagesOf(planet.getScene());
        planet.meshes[0].scaling.setAll(2);
        planet.getScene().render();
        planet.getScene().render();
        expect(messages).toEqual([expect.stringMatching(/is scaled.*another radius/)]);
    });
});
