import { beforeAll, expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../support/browser.js";
import { treesScript } from "../support/treesScript.js";

const context = useLibraryPage();
beforeAll(async () => {
    await context.page.addScriptTag(await treesScript());
    await context.page.addScriptTag({ url: "/page/groves.js", type: "module" });
});

describeOnBothBackEnds(context, (run, backEnd) => {
    test("a near tree's impostor casts its shadow in a map that is too coarse to tell", async () => {
        const { steps, unlisted, pictures } = await run(async () => {
            const grove = await groves.groveAsync({ shadows: "ShadowGenerator" });
            const [tree] = TREES.createTree(grove.scene, "oak", { triangles: [400], shading: "standard" });
            const plain = await grove.scatterAsync(tree);
            const scatter = await grove.scatterAsync(tree, { impostor: { distance: 200 } });
            const generator = grove.sun.getShadowGenerator();
            let castByMeshes;
            generator.getShadowMap().onAfterUnbindObservable.add(() => (castByMeshes = scatter.meshes[0].drawn));
            grove.aim([0, 0.7], [1.5, 0.9]);
            const measureAsync = async (width) => {
                grove.sun.shadowFrustumSize = width;
                grove.sun.forceProjectionMatrixCompute();
                const truth = await grove.shootAsync(plain);
                await grove.shootAsync(scatter);
                return { ...groves.compare(truth, grove.capture()), isCastByMesh: castByMeshes > 0 };
            };
            const steps = [];
            for (const width of [36, 60, 100]) {
                steps.push(await measureAsync(width));
            }
            const other = await grove.scatterAsync(tree, { impostor: { distance: 200, size: 32 } });
            generator.removeShadowCaster(other.meshes.at(-1));
            grove.sun.shadowFrustumSize = 400;
            const unlisted = groves.compare(await grove.shootAsync(plain), await grove.shootAsync(other));
            return { steps, unlisted, pictures: grove.pictures };
        });
        pictures.forEach((picture, index) => savePicture(`scatter-coarse-shadow-${backEnd}-${index}`, picture));
        expect(steps.map(({ isCastByMesh }) => isCastByMesh)).toEqual([true, true, false]);
        for (const { shadow, green } of steps) {
            expect(Math.abs(shadow - 1)).toBeLessThan(0.15);
            expect(Math.abs(green - 1)).toBeLessThan(0.1);
        }
        // Where the impostor is no caster, the mesh stays one.
        expect(unlisted).toMatchObject({ shadow: 1, green: 1 });
    });
});
