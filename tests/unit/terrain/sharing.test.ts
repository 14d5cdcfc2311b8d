import { expect, test } from "@jest/globals";
import { ClipmapTerrain, CreateHeightsFromFunction, CreateImageryFromFunction } from "../../../src/index.js";
import { errorsOf } from "../../support/faults.js";
import { nullScene } from "../../support/nullScene.js";

const heights = CreateHeightsFromFunction(() => 0);
const imagery = CreateImageryFromFunction(() => [1, 0, 0]);

async function renderAsync(scene, frames) {
    for (let frame = 0; frame < frames; frame++) {
        scene.render();
        await new Promise((resolve) => setTimeout(resolve, 5));
    }
}

test.each([0, 1, 2])(
    "terrains that lack a shared material's imagery say so once (terrain %d has it)",
    async (owner) => {
        const scene = nullScene();
        const errors = errorsOf(scene);
        const terrains = ["a", "b", "c"].map(
            (name, at) =>
                new ClipmapTerrain(name, scene, {
                    heights,
                    gridSize: 15,
                    levels: 2,
                    imagery: at === owner ? imagery : undefined,
                }),
        );
        const { material, meshes, name } = terrains[owner];
        const others = terrains.filter((_, at) => at !== owner);
        while (!meshes[0].isReady(true)) {
            await renderAsync(scene, 1);
        }
        let builds = 0;
        material.onBuildObservable.add(() => builds++);
        others.forEach((terrain) => (terrain.material = material));
        await renderAsync(scene, 10);
        expect([builds, meshes[0].isReady(true)]).toEqual([0, true]);
        expect(errors.map(String).sort()).toEqual(
            others.map((other) => expect.stringContaining(`"${other.name}" and "${name}" cannot share the material`)),
        );

        others.forEach((terrain) => terrain.addMap("imagery", imagery));
        await renderAsync(scene, 10);
        expect([builds, ...others.map(({ meshes }) => meshes[0].isReady(true))]).toEqual([0, true, true]);
    },
);

test("a material that was built without a map is built once more, for the terrain that has it", async () => {
    const scene = nullScene();
    const errors = errorsOf(scene);
    const [bare, draped] = ["bare", "draped"].map(
        (name) => new ClipmapTerrain(name, scene, { heights, imagery, gridSize: 15, levels: 2 }),
    );
    const { material } = bare;
    bare.getMap("imagery").dispose();
    bare.material = material;
    await renderAsync(scene, 20);
    let builds = 0;
    material.onBuildObservable.add(() => builds++);
    draped.material = material;
    await renderAsync(scene, 20);
    expect([builds, draped.meshes[0].isReady(true), errors.length]).toEqual([1, true, 1]);
});
