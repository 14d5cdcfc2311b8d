import { beforeAll, expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../support/browser.js";
import { oakGlb } from "../support/glb.js";
import { gltfScript, treesScript } from "../support/treesScript.js";

const context = useLibraryPage();
beforeAll(async () => {
    await context.page.addScriptTag(await treesScript());
    await context.page.addScriptTag(await gltfScript());
    await context.page.addScriptTag({ url: "/page/groves.js", type: "module" });
});

/** Expects the ratios that `groves.compare` gives to be within `share` of 1, and shapes to differ by less than `shapes`. */
function expectAlike(comparisons, share, shapes) {
    const isOff = ([name, value]) =>
        name === "shapes" ? !(value < shapes) : value !== null && !(Math.abs(value - 1) < share);
    expect(comparisons.filter((each) => !each.cover || Object.entries(each).some(isOff))).toEqual([]);
}

// The back ends share out the cases of graphs and of glTF, so that each kind of material and of shadow runs on both in some test.
describeOnBothBackEnds(context, (run, backEnd) => {
    const isWebGPU = backEnd === "WebGPU";
    /** Runs a test's function, which gives its `grove`'s `pictures` among its results. */
    const look = async (name, fn, argument) => {
        const { pictures, ...results } = await run(fn, argument);
        pictures.forEach((picture, index) => savePicture(`scatter-${name}-${backEnd}-${index}`, picture));
        return results;
    };

    test.each([
        ["standard", { shadows: "ShadowGenerator", isPlanet: true, rightHanded: true }],
        ["standard", { shadows: "CascadedShadowGenerator", far: 1e7 }],
        ["pbr", { shadows: "CascadedShadowGenerator", far: 1e7, rightHanded: true }],
    ])(
        "a %s impostor is lit and shadowed like its mesh from every side, and turns with no pop (%j)",
        async (shading, stage) => {
            const { views, shaded, steps } = await look(
                `impostor-${shading}-${stage.shadows}`,
                async ({ shading, stage }) => {
                    const grove = await groves.groveAsync(stage);
                    // With fog, a PBR material takes all of WebGPU's varyings.
                    Object.assign(grove.scene, { fogMode: 1, fogDensity: 1e-6, fogColor: BABYLON.Color3.Blue() });
                    const [tree] = TREES.createTree(grove.scene, shading === "pbr" ? "oak" : "spruce", {
                        triangles: [500],
                        shading,
                    });
                    const mesh = await grove.scatterAsync(tree, { wind: { strength: 0 }, variation: 0.2 });
                    const card = await grove.scatterAsync(tree, {
                        wind: { strength: 0 },
                        variation: 0.2,
                        impostor: { distance: 30, size: 64 },
                    });
                    const views = [];
                    for (const [view, light] of [
                        [
                            [0, 0.1],
                            [1.5, 0.7],
                        ],
                        [
                            [2.2, 0.5],
                            [2.6, 1],
                        ],
                        [
                            [4, 0.9],
                            [0.5, 0.6],
                        ],
                        [
                            [1, 1.57],
                            [5, 0.8],
                        ],
                    ]) {
                        grove.aim(view, light);
                        views.push(groves.compare(await grove.shootAsync(mesh), await grove.shootAsync(card)));
                    }
                    const inShade = await grove.shootAsync(card);
                    grove.sun.shadowEnabled = false;
                    const shaded = groves.compare(await grove.shootAsync(card), inShade).green;
                    const turn = Array.from(
                        { length: 16 },
                        (_, step) => (grove.aim([0.03 * step, 0.3]), grove.capture()),
                    );
                    const steps = turn.slice(1).map((each, at) => groves.blockDifference(turn[at], each));
                    return { views, shaded, steps, pictures: grove.pictures };
                },
                { shading, stage },
            );
            expectAlike(views, 0.15, 0.25);
            expect(views.filter(({ shadow }) => shadow).length).toBeGreaterThan(2);
            expect(shaded).toBeLessThan(0.97);
            expect(Math.max(...steps)).toBeLessThan(0.1);
        },
    );

    test("an impostor follows its materials, and comes back after a lost context", async () => {
        const { changed, replaced, restored } = await look("rebake", async () => {
            const grove = await groves.groveAsync();
            const [tree] = TREES.createTree(grove.scene, "birch", { triangles: [200], shading: "standard" });
            const [leaves] = tree.getChildMeshes();
            const card = await grove.scatterAsync(tree, { impostor: { distance: 30, size: 32 } });
            grove.aim([1, 0.3]);
            const first = await grove.shootAsync(card);
            leaves.material.diffuseColor.r = 0.5;
            const changed = groves.compare(first, await grove.shootAsync(card));
            leaves.material = Object.assign(leaves.material.clone("other"), {
                diffuseTexture: leaves.material.diffuseTexture,
            });
            leaves.material.diffuseColor.set(1, 0.5, 1);
            const last = await grove.shootAsync(card);
            await grove.loseContextAsync();
            const restored = kit.difference(last, await grove.shootAsync(card)).largest;
            return { changed, replaced: groves.compare(first, last), restored, pictures: grove.pictures };
        });
        expect(changed).toMatchObject({ cover: 1, red: expect.closeTo(0.56, 1), green: expect.closeTo(1, 1) });
        expect(replaced).toMatchObject({ cover: 1, red: expect.closeTo(1, 1), green: expect.closeTo(0.54, 1) });
        expect(restored).toBe(0);
    });

    test("wind moves a crown and its shadow, and leaves the foot; instances differ in tint", async () => {
        const { still, blown, back, feet, tints, moves } = await look("wind", async () => {
            const grove = await groves.groveAsync({ shadows: "ShadowGenerator" });
            const [tree] = TREES.createTree(grove.scene, "pine", { triangles: [200], shading: "standard" });
            const scatter = await grove.scatterAsync(tree, { wind: { strength: 0, speed: 0 }, variation: 0.3 });
            // Along x, with the sun behind.
            grove.aim([0, 0.5], [0, 1.2]);
            const shots = [];
            for (const [strength, z] of [
                [0, 1],
                [0.3, 1],
                [0.3, -1],
            ]) {
                Object.assign(scatter.wind, { strength, direction: new BABYLON.Vector3(0, 0, z) });
                shots.push(await grove.shootAsync(scatter));
            }
            const lowest = (pixels) => pixels.findLastIndex((value, at) => at % 4 === 0 && value > 0);
            scatter.wind.speed = 1;
            grove.engine.getDeltaTime = () => 100;
            const moves = groves.blockDifference(shots[2], [1, 2, 3, 4, 5].map(grove.capture).at(-1));
            scatter.wind.strength = 0;
            const plain = await grove.scatterAsync(tree);
            const tints = [];
            for (grove.tree of grove.trees.slice(0, 8)) {
                grove.aim([0, 0.5]);
                tints.push(groves.compare(await grove.shootAsync(plain), await grove.shootAsync(scatter)).green);
            }
            const [still, blown, back] = shots.map(groves.measure);
            return { still, blown, back, feet: shots.map(lowest), tints, moves, pictures: grove.pictures.slice(0, 3) };
        });
        for (const kind of ["tree", "shadow"]) {
            expect((blown[kind].x - still[kind].x) * (back[kind].x - still[kind].x)).toBeLessThan(-4);
        }
        expect(new Set(feet).size).toBe(1);
        expect(moves).toBeGreaterThan(0.05);
        expect(Math.max(...tints) - Math.min(...tints)).toBeGreaterThan(0.15);
        expect(tints.filter((tint) => Math.abs(tint - 1) > 0.35)).toEqual([]);
    });

    test("sparse leaves keep their cover from afar, and their shadows, where an ordinary mesh loses both", async () => {
        const { ours, stock } = await look("cover", async () => {
            const grove = await groves.groveAsync({ shadows: "ShadowGenerator" });
            const [tree] = TREES.createTree(grove.scene, "oak", { triangles: [300], shading: "standard" });
            const { material } = tree.getChildMeshes()[0];
            const specks = new Uint8Array(4 * 256 ** 2).map((_, at) => (at % 4 < 3 || kit.hash(at, 1) < 0.2 ? 255 : 0));
            const [sharp, mipped] = [1, 3].map((mode) => {
                const texture = BABYLON.RawTexture.CreateRGBATexture(
                    specks,
                    256,
                    256,
                    grove.scene,
                    mode > 1,
                    false,
                    mode,
                );
                return Object.assign(texture, { hasAlpha: true });
            });
            const scatter = await grove.scatterAsync(tree);
            const copy = grove.copy(tree);
            grove.aim([0, 0.9]);
            // With no mips, every pixel is a true sample of the leaves.
            material.diffuseTexture = sharp;
            const truth = await grove.shootAsync(copy);
            material.diffuseTexture = mipped;
            const [ours, stock] = [await grove.shootAsync(scatter), await grove.shootAsync(copy)].map((each) =>
                groves.compare(truth, each),
            );
            return { ours, stock, pictures: grove.pictures };
        });
        expect([ours.cover, ours.shadow]).toEqual([expect.closeTo(1, 1), expect.closeTo(1, 0.7)]);
        expect(Math.max(stock.cover, stock.shadow)).toBeLessThan(0.4);
    });

    test.each([
        isWebGPU
            ? [false, { shadows: "ShadowGenerator", isPlanet: true }]
            : [true, { shadows: "CascadedShadowGenerator" }],
    ])("a graph draws instances, their shadows and their impostor (PBR: %s, %j)", async (isPbr, stage) => {
        const { asStock, asImpostor, inFog, moved } = await look(
            `graph-${isPbr}`,
            async ({ isPbr, stage }) => {
                const grove = await groves.groveAsync(stage);
                const [tree] = TREES.createTree(grove.scene, "oak", {
                    triangles: [300],
                    shading: isPbr ? "pbr" : "standard",
                });
                const parts = [tree, ...tree.getChildMeshes()];
                const plain = parts.map(({ material }) => material);
                const dress = (change) =>
                    parts.forEach((part, at) => (part.material = groves.graphLike(plain[at], { isPbr, change })));
                // Brighter, a standard material would limit its light.
                grove.sun.intensity = isPbr ? 2 : 0.7;
                const scatter = await grove.scatterAsync(tree);
                grove.aim([0, 0.8], [1, 1]);
                const stock = await grove.shootAsync(scatter);
                dress();
                const drawn = await grove.shootAsync(scatter);
                const asStock = groves.compare(stock, drawn);
                const card = await grove.scatterAsync(tree, { impostor: { distance: 30, size: 64 } });
                const asImpostor = groves.compare(drawn, await grove.shootAsync(card));
                // The graph has no fog block, and only a PBR block maps tones.
                const setHaze = (isOn) => {
                    Object.assign(grove.scene, { fogMode: +isOn, fogDensity: 0.005, fogColor: BABYLON.Color3.Blue() });
                    grove.scene.imageProcessingConfiguration.exposure = isOn ? 2 : 1;
                };
                setHaze(true);
                const inFog = groves.compare(await grove.shootAsync(scatter), await grove.shootAsync(card)).green;
                setHaze(false);
                let moved = null;
                if (!isPbr) {
                    card.dispose();
                    dress(({ position, color, instance }) => ({
                        position: kit.scale(position, kit.scale(instance.fade, 0.5)),
                        color: kit.scale(color, kit.scale(instance.random, 0.5)),
                    }));
                    moved = groves.compare(drawn, await grove.shootAsync(scatter));
                }
                return { asStock, asImpostor, inFog, moved, pictures: grove.pictures };
            },
            { isPbr, stage },
        );
        expectAlike([asStock], 0.12, 0.15);
        expectAlike([asImpostor], 0.15, 0.25);
        expect(Math.abs(inFog - 1)).toBeLessThan(0.15);
        expect(asStock.shadow).not.toBeNull();
        if (!isPbr) {
            expect([moved.cover, moved.shadow]).toEqual([expect.closeTo(0.25, 0.7), expect.closeTo(0.25, 0.7)]);
            expect(moved.green).toBeLessThan(0.55);
        }
    });

    test.each([isWebGPU])(
        "a .glb of 10,000 triangles shows as it does unscattered (right-handed: %s)",
        async (rightHanded) => {
            const { triangles, materials, asMesh, asImpostor } = await look(
                `glb-${rightHanded}`,
                async ({ file, rightHanded }) => {
                    const grove = await groves.groveAsync({ rightHanded });
                    const loadAsync = async () =>
                        (
                            await BABYLON.ImportMeshAsync(`data:model/gltf-binary;base64,${file}`, grove.scene, {
                                pluginExtension: ".glb",
                            })
                        ).meshes;
                    const [meshes, twins] = [await loadAsync(), await loadAsync()];
                    // From its mips, the ordinary mesh would lose half of its leaves.
                    twins
                        .slice(1)
                        .forEach(({ material }) =>
                            material.albedoTexture.updateSamplingMode(BABYLON.Texture.LINEAR_NEAREST),
                        );
                    twins[0].setEnabled(false);
                    const scatter = await grove.scatterAsync(meshes[0]);
                    const card = await grove.scatterAsync(meshes[0], { impostor: { distance: 30, size: 64 } });
                    const copy = grove.copy(twins[0]);
                    const [asMesh, asImpostor] = [[], []];
                    for (const view of [
                        [0.5, 0.2],
                        [3, 1.1],
                    ]) {
                        grove.aim(view, [1, 0.7]);
                        const drawn = await grove.shootAsync(scatter);
                        asMesh.push(groves.compare(await grove.shootAsync(copy), drawn));
                        asImpostor.push(groves.compare(drawn, await grove.shootAsync(card)));
                    }
                    const triangles = meshes.reduce((sum, mesh) => sum + mesh.getTotalIndices() / 3, 0);
                    return {
                        triangles,
                        materials: meshes.map(({ material }) => material?.getClassName()),
                        asMesh,
                        asImpostor,
                        pictures: grove.pictures,
                    };
                },
                { file: oakGlb(10_000).toString("base64"), rightHanded },
            );
            expect([triangles, materials.filter((name) => name === "PBRMaterial").length]).toEqual([10_000, 3]);
            expectAlike(asMesh, 0.12, 0.15);
            expectAlike(asImpostor, 0.15, 0.25);
        },
    );

    test("an impostor of a material that takes no light has its mesh's colour", async () => {
        const { kinds } = await look("unlit", async () => {
            const grove = await groves.groveAsync();
            const color = new BABYLON.Color3(0.7, 0.4, 0);
            const ball = BABYLON.CreateSphere("ball", { diameter: 16, segments: 6 }, grove.scene);
            ball.bakeTransformIntoVertices(BABYLON.Matrix.Translation(0, 8, 0));
            const kinds = [];
            for (const [Kind, settings] of [
                [BABYLON.StandardMaterial, { disableLighting: true, emissiveColor: color }],
                [BABYLON.PBRMaterial, { unlit: true, albedoColor: color }],
            ]) {
                ball.material = Object.assign(new Kind("unlit", grove.scene), settings);
                const mesh = await grove.scatterAsync(ball);
                const card = await grove.scatterAsync(ball, { impostor: { distance: 30, size: 32 } });
                grove.aim([0.5, 0.4]);
                kinds.push(groves.compare(await grove.shootAsync(mesh), await grove.shootAsync(card)));
            }
            return { kinds, pictures: grove.pictures };
        });
        expectAlike(kinds, 0.1, 0.25);
    });

    test("a bake that cannot be made is reported with its cause, settles, and is made once that is mended", async () => {
        const { errors, drawn } = await run(async () => {
            const grove = await groves.groveAsync();
            const errors = [];
            CLIPMAPS.ClipmapManager.Get(grove.scene).onErrorObservable.add(({ message }) => errors.push(message));
            const [tree] = TREES.createTree(grove.scene, "oak", { triangles: [100], shading: "standard" });
            const sound = tree.material;
            const broken = (tree.material = new BABYLON.StandardMaterial("broken", grove.scene));
            class Typo extends BABYLON.MaterialPluginBase {
                isCompatible() {
                    return true;
                }
                getCustomCode() {
                    return { CUSTOM_FRAGMENT_MAIN_BEGIN: "misspelt = 1.0;" };
                }
            }
            new Typo(broken, "Typo", 200, undefined, true, true);
            const unwired = groves.graphLike(sound, {
                change: () => ({ color: new BABYLON.SimplexPerlin3DBlock("noise").output }),
            });
            const card = await grove.scatterAsync(tree, { impostor: { distance: 30, size: 32 } });
            await card.whenSettledAsync();
            tree.material = unwired;
            await card.whenSettledAsync();
            tree.material = sound;
            grove.aim([0, 0.3]);
            return { errors, drawn: groves.measure(await grove.shootAsync(card)).tree.count };
        });
        expect(errors).toEqual([
            expect.stringMatching(/^"trees impostor" could not be baked.*"broken" does not compile.*misspelt/),
            expect.stringMatching(/^"trees impostor" could not be baked. The build of its node material .* has failed/),
        ]);
        expect(drawn).toBeGreaterThan(200);
        // Babylon and the browser tell of both too.
        expect(context.problems.splice(0).join()).toContain("misspelt");
    });

    test("the clock and the fog bake no impostor again, and a material that keeps changing lets it settle", async () => {
        const { quiet, changed } = await run(async () => {
            const grove = await groves.groveAsync();
            const [tree] = TREES.createTree(grove.scene, "oak", { triangles: [100], shading: "standard" });
            const [time, gain] = ["time", "gain"].map((name) =>
                Object.assign(new BABYLON.InputBlock(name), { value: 1 }),
            );
            time.animationType = BABYLON.AnimatedInputBlockTypes.Time;
            const change = ({ color }) => ({ color: kit.scale(kit.scale(color, time.output), gain.output) });
            tree.material = groves.graphLike(tree.material, { change });
            const card = await grove.scatterAsync(tree, { impostor: { distance: 30, size: 32 } });
            grove.aim([0, 0.3]);
            await grove.shootAsync(card);
            const isSettledAfter = (change) => (change(), grove.render(), card.isSettled);
            const quiet = [() => (time.value += 1), () => (grove.scene.fogColor.r += 0.1)].map(isSettledAfter);
            const changed = isSettledAfter(() => (gain.value = 0.5));
            gain.valueCallback = () => (gain.value += 0.001);
            await card.whenSettledAsync();
            return { quiet, changed };
        });
        expect([quiet, changed]).toEqual([[true, true], false]);
    });

    test("an impostor shows a texture that its material was given while the bake was waiting", async () => {
        const { late } = await look("late", async () => {
            const grove = await groves.groveAsync();
            const [tree] = TREES.createTree(grove.scene, "oak", { triangles: [100], shading: "standard" });
            const { material } = tree;
            const red = BABYLON.RawTexture.CreateRGBATexture(Uint8Array.of(255, 0, 0, 255), 1, 1, grove.scene);
            material.diffuseTexture = null;
            // The leaves hold the bake up until the wood has had a shader with no texture.
            const leaves = Object.assign(tree.getChildMeshes()[0].material.diffuseTexture, { isReady: () => false });
            const compiled = new Promise((resolve) => (material.onCompiled = resolve));
            const card = await grove.scatterAsync(tree, { impostor: { distance: 30, size: 32 } });
            const settled = card.whenSettledAsync();
            await compiled;
            material.diffuseTexture = red;
            delete leaves.isReady;
            await settled;
            grove.aim([0, 0.3]);
            const first = await grove.shootAsync(card);
            const fresh = await grove.scatterAsync(tree, { impostor: { distance: 30, size: 32 } });
            const late = kit.difference(first, await grove.shootAsync(fresh)).largest;
            return { late, pictures: grove.pictures };
        });
        expect(late).toBe(0);
    });

    test("instances and impostors take as much fog as the ground, whatever its material", async () => {
        const { errors } = await look("fog", async () => {
            const grove = await groves.groveAsync();
            const { scene, terrain } = grove;
            Object.assign(scene, { fogMode: 1, fogDensity: 0.005, fogColor: new BABYLON.Color3(0.8, 0.6, 0.4) });
            Object.assign(scene.imageProcessingConfiguration, { toneMappingEnabled: true, exposure: 1.5 });
            // With no light, all that shows is fog.
            scene.lights.forEach((light) => (light.intensity = 0));
            const box = BABYLON.CreateBox("box", { width: 8, depth: 8, height: 1 }, scene);
            const subjects = [];
            for (const [Kind, impostor] of [
                [BABYLON.PBRMaterial, false],
                [BABYLON.PBRMaterial, { distance: 30, size: 32 }],
                [BABYLON.StandardMaterial, false],
            ]) {
                const mesh = Object.assign(box.clone("slab"), { material: new Kind("slab", scene) });
                subjects.push(await grove.scatterAsync(mesh, { impostor }));
            }
            box.dispose();
            grove.aim([0, 1.57]);
            const errors = [];
            for (const [material, some] of [
                [null, subjects],
                [new BABYLON.PBRMaterial("ground", scene), subjects.slice(0, 2)],
            ]) {
                terrain.material = material;
                const bare = await grove.shootAsync(null);
                for (const subject of some) {
                    const pixels = await grove.shootAsync(subject);
                    errors.push(subject.stats.drawnInstances > 0 ? kit.difference(bare, pixels).largest : "not drawn");
                }
            }
            return { errors, pictures: grove.pictures };
        });
        expect(errors.filter((error) => !(error <= 3))).toEqual([]);
    });
});
