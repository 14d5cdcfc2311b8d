import { expect, test } from "@jest/globals";
import { useLibraryPage } from "../../support/browser.js";

const context = useLibraryPage();

/** Each runs in the page, and leaves a WebGL2 context as some other code does. */
const leftovers = {
    async "a disposed ProceduralTexture"({ scene }) {
        const fragmentSource = "void main() { gl_FragColor = vec4(1.0); }";
        const texture = new BABYLON.ProceduralTexture("pattern", 4, { fragmentSource }, scene);
        await new Promise((resolve) => texture.executeWhenReady(resolve));
        texture.render();
        texture.dispose();
    },
    async "HDRFiltering.prefilter"({ scene, engine }) {
        const faces = Array.from({ length: 6 }, () => new Float32Array(4 * 16));
        const cube = new BABYLON.RawCubeTexture(scene, faces, 4, undefined, BABYLON.Constants.TEXTURETYPE_FLOAT);
        await new BABYLON.HDRFiltering(engine, { quality: 1 }).prefilter(cube);
    },
    async "another library's switches"({ engine: { _gl: gl } }) {
        [gl.BLEND, gl.CULL_FACE, gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD].forEach((name) => gl.enable(name));
        gl.blendFunc(gl.ZERO, gl.ZERO);
        gl.cullFace(gl.FRONT_AND_BACK);
        gl.scissor(0, 0, 1, 1);
        gl.colorMask(false, false, false, false);
        gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
        gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
        gl.pixelStorei(gl.UNPACK_ALIGNMENT, 8);
    },
};

test.each(Object.keys(leftovers))("on WebGL2, volumes fill after %s, and leave the state alone", async (name) => {
    const leave = await context.page.evaluateHandle(`Object.values({ ${leftovers[name]} })[0]`);
    const { wrong, before, after } = await context.page.evaluate(async (leave) => {
        const stage = await kit.stageAsync({ width: 8 });
        const gl = stage.engine._gl;
        stage.render();
        const generators = [kit.generatorOf("float(voxel.x + 9 * voxel.y)", ""), ([x, y]) => [x + 9 * y]];
        const volumes = generators.map(
            (generator) => new CLIPMAPS.VoxelClipmap("volume", stage.scene, { levels: 1, resolution: 9, generator }),
        );
        await Promise.all(volumes.map((volume) => volume.whenSettledAsync()));
        await leave(stage);

        const names = ["BLEND", "CULL_FACE", "SCISSOR_TEST", "DITHER", "VERTEX_ARRAY_BINDING", "VIEWPORT"];
        const state = () => names.map((each) => String(gl.getParameter(gl[each])));
        const before = state();
        volumes.forEach((volume) => (volume.focus = new BABYLON.Vector3(100, 0, 0)));
        await Promise.all(volumes.map((volume) => volume.whenSettledAsync()));
        const after = state();
        const isWrong = ([value], [x, y]) => value !== x + 9 * y;
        return {
            wrong: await Promise.all(volumes.map((each) => kit.countVoxelsAsync(each, 0, isWrong))),
            before,
            after,
        };
    }, leave);
    expect(wrong).toEqual([0, 0]);
    expect(after).toEqual(before);
});
