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

/** For each pixel of ground, the distance on screen to the true surface straight above or below what it shows. */
function errorsOf({ width, height, depths }, camera, trueHeight) {
    const world = camera.getWorldMatrix().m;
    const { 0: across, 5: upward, 11: isPerspective } = camera.getProjectionMatrix().m;
    const errors = [];
    depths.forEach((depth, pixel) => {
        if (depth > 0) {
            const [u, v] = [(2 * (pixel % width) + 1) / width - 1, (2 * Math.floor(pixel / width) + 1) / height - 1];
            const w = isPerspective ? depth : 1;
            const [right, up] = [(u * w) / across, (v * w) / upward];
            const [x, y, z] = [0, 1, 2].map(
                (axis) => world[12 + axis] + right * world[axis] + up * world[4 + axis] + depth * world[8 + axis],
            );
            const rise = trueHeight(x, z) - y;
            const trueW = isPerspective ? depth + rise * world[9] : 1;
            const [trueU, trueV] = [(right * across) / trueW, ((up + rise * world[5]) * upward) / trueW];
            errors.push(Math.hypot((trueU - u) * width, (trueV - v) * height) / 2);
        }
    });
    return errors.sort((a, b) => a - b);
}

/** Gives a function that measures a camera's last frame in a left-handed scene: its errors in pixels, and the share of ground. */
export function sharpnessMeter(scene, camera, trueHeight) {
    const readAsync = depthReader(scene, camera);
    return async () => {
        const read = await readAsync();
        const errors = errorsOf(read, camera, trueHeight);
        const rms = Math.sqrt(errors.reduce((sum, error) => sum + error ** 2, 0) / errors.length);
        return { rms, worst: errors[Math.floor(0.999 * errors.length)], ground: errors.length / read.depths.length };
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
