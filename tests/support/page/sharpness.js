// How far what a camera draws lies from the true ground, on screen.

/** Gives a function that reads each pixel's depth along a camera's axis, as of the last frame: 0 where there is no ground. */
function depthReader(scene, camera) {
    const renderer = scene.enableDepthRenderer(camera, false, true, BABYLON.Texture.NEAREST_SAMPLINGMODE, true);
    renderer.clearColor = new BABYLON.Color4(0, 0, 0, 0);
    const map = renderer.getDepthMap();
    return async () => {
        const { width, height } = map.getSize();
        const pixels = await map.readPixels();
        const channels = pixels.length / (width * height);
        return { width, height, depths: pixels.filter((_, index) => index % channels === 0) };
    };
}

/** The distance on screen from a pixel of ground to the true surface straight above or below what it shows. */
async function errorAsync({ width, height, depths }, pixel, camera, trueHeight) {
    const world = camera.getWorldMatrix().m;
    const { 0: across, 5: upward, 11: isPerspective } = camera.getProjectionMatrix().m;
    const depth = depths[pixel];
    const [u, v] = [(2 * (pixel % width) + 1) / width - 1, (2 * Math.floor(pixel / width) + 1) / height - 1];
    const w = isPerspective ? depth : 1;
    const [right, up] = [(u * w) / across, (v * w) / upward];
    const [x, y, z] = [0, 1, 2].map(
        (axis) => world[12 + axis] + right * world[axis] + up * world[4 + axis] + depth * world[8 + axis],
    );
    const rise = (await trueHeight(x, z)) - y;
    const trueW = isPerspective ? depth + rise * world[9] : 1;
    const [trueU, trueV] = [(right * across) / trueW, ((up + rise * world[5]) * upward) / trueW];
    return Math.hypot((trueU - u) * width, (trueV - v) * height) / 2;
}

/**
 * Gives a function that measures a camera's last frame in a left-handed scene, at one pixel in every `stride`: the RMS
 * and the 99.9th percentile of its errors in pixels, and the share of the picture that is ground.
 */
export function sharpnessMeter(scene, camera, trueHeight, stride = 1) {
    const readAsync = depthReader(scene, camera);
    return async () => {
        const read = await readAsync();
        const pixels = [...read.depths.keys()].filter((pixel) => pixel % stride === 0 && read.depths[pixel] > 0);
        const errors = await Promise.all(pixels.map((pixel) => errorAsync(read, pixel, camera, trueHeight)));
        const rms = Math.sqrt(errors.reduce((sum, error) => sum + error ** 2, 0) / errors.length);
        const worst = errors.sort((a, b) => a - b)[Math.floor(0.999 * errors.length)];
        return { rms, worst, ground: (stride * errors.length) / read.depths.length };
    };
}

/** Makes a camera orthographic, at so many world units a pixel. */
export function makeOrthographic(camera, pixel) {
    const engine = camera.getEngine();
    const { width, height } = camera.viewport.toGlobal(engine.getRenderWidth(), engine.getRenderHeight());
    const [orthoRight, orthoTop] = [(pixel * width) / 2, (pixel * height) / 2];
    const edges = { orthoLeft: -orthoRight, orthoRight, orthoBottom: -orthoTop, orthoTop };
    return Object.assign(camera, { mode: BABYLON.Camera.ORTHOGRAPHIC_CAMERA, ...edges });
}
