// How far, in pixels, what each kind of camera draws lies from the full-resolution ground, with default options.
import { median, savePicture, withPage } from "./support/page.js";

const places = [0, 1, 2, 3, 4];
/** Each one's distance from the ground that it looks at, its dip, and its field of view or its pixel's size. */
const cameras = {
    "a flyer": { distance: 1500, dip: 0.3, fov: 0.8 },
    "an orbit from above": { distance: 6000, dip: 1.4, fov: 0.8 },
    "a lens of 0.3 rad": { distance: 4000, dip: 0.4, fov: 0.3 },
    "a lens of 0.04 rad, 30° down": { distance: 8000, dip: 0.52, fov: 0.04 },
    "a lens of 0.04 rad, 10° down": { distance: 8000, dip: 0.17, fov: 0.04 },
    "orthographic, 35° down": { distance: 8000, dip: 0.61, pixel: 1 },
    "orthographic, 20° down": { distance: 8000, dip: 0.35, pixel: 1 },
    "a second flyer, 9 km away": { distance: 1500, dip: 0.3, fov: 0.8, isSecond: true },
};

/** Runs in the page, and gives it `measureAsync`. */
async function prepareAsync() {
    const stage = await kit.stageAsync({ width: 480, height: 300 });
    const { scene, camera } = stage;
    const first = new BABYLON.FreeCamera("first", BABYLON.Vector3.Zero(), scene);
    first.viewport = new BABYLON.Viewport(0, 0, 0.01, 0.01);
    new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -1, 0.3), scene);
    const heights = CLIPMAPS.CreateNoiseHeights({ seed: 1 });
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights });
    // The finest ground is fetched for a few hundred of the pixels.
    const readAsync = kit.sharpnessMeter(scene, camera, (x, z) => terrain.getHeightAtCoordinatesAsync(x, z), 293);

    globalThis.measureAsync = async ([place, { distance, dip, fov = 0.8, pixel, isSecond }]) => {
        const [x, z, bearing] = [7000 * place, 3000 * place ** 2, 1.1 * place];
        const y = await terrain.getHeightAtCoordinatesAsync(x, z);
        const back = distance * Math.cos(dip);
        const eye = [x - back * Math.sin(bearing), y + distance * Math.sin(dip), z - back * Math.cos(bearing)];
        eye[1] = Math.max(eye[1], (await terrain.getHeightAtCoordinatesAsync(eye[0], eye[2])) + 200);
        Object.assign(camera, { fov, mode: BABYLON.Camera.PERSPECTIVE_CAMERA, minZ: 5, maxZ: 1e5 });
        if (pixel) {
            kit.makeOrthographic(camera, pixel);
        }
        stage.look(eye, [x, y, z]);
        first.position.set(eye[0] + 9000, eye[1], eye[2]);
        scene.activeCameras = isSecond ? [first, camera] : [camera];
        await stage.settleAsync(terrain);
        return { picture: stage.dataUrl(), rms: (await readAsync()).rms };
    };
}

async function measure(page) {
    await page.evaluate(prepareAsync);
    const errors = Object.fromEntries(Object.keys(cameras).map((name) => [name, []]));
    for (const place of places) {
        for (const [name, camera] of Object.entries(cameras)) {
            const { picture, rms } = await page.evaluate((view) => globalThis.measureAsync(view), [place, camera]);
            savePicture(`cameras-${name.replace(/\W+/g, "-")}-${place}`, picture);
            errors[name].push(rms);
        }
    }
    return Object.entries(errors).flatMap(([name, all]) => [
        { name: `${name}: median RMS`, value: median(all), unit: "px" },
        { name: `${name}: worst RMS`, value: Math.max(...all), unit: "px", target: "≤ 0.5" },
    ]);
}

export default () => withPage(measure, {}, { dropsDraws: false });
