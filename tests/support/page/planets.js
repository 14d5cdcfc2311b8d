// Planets for tests.
import { hash } from "./grounds.js";

export const cubeCorner = [45, (Math.atan(Math.SQRT1_2) * 180) / Math.PI];

/** A stage with a planet of a function. With `isMoved`, the planet is far from the origin, and turned. */
export async function planetAsync(sample, { radius, spacing, isMoved, stageOptions, ...options } = {}) {
    const stage = await kit.stageAsync({ width: 64, useLargeWorldRendering: true, ...stageOptions });
    const heights = CLIPMAPS.CreatePlanetHeightsFromFunction(sample, { radius, spacing });
    const planet = new CLIPMAPS.ClipmapPlanet("planet", stage.scene, {
        heights,
        gridSize: 15,
        seaLevel: null,
        ...options,
    });
    if (isMoved) {
        planet.position.set(3e7, -2e6, 5e5);
        planet.rotationQuaternion = BABYLON.Quaternion.FromEulerAngles(0.4, 2, -1);
    }
    CLIPMAPS.ClipmapManager.Get(stage.scene).budget = { milliseconds: 1000, bytes: 1e9 };
    return Object.assign(stage, { planet, heights });
}

/** Puts the camera at a longitude, latitude and height, and turns it to another: by default, straight down. */
export function hover({ camera, scene, planet }, from, to = [from[0], from[1], from[2] - 1]) {
    const { Matrix, Quaternion, Vector3 } = BABYLON;
    camera.position.copyFrom(planet.lonLatToWorld(...from));
    const ahead = planet
        .lonLatToWorld(...to)
        .subtractInPlace(camera.position)
        .normalize();
    const up = planet.getUp(camera.position);
    const top = Math.abs(up.dot(ahead)) < 0.999 ? up : up.cross(new Vector3(0.3, 0.5, 0.8)).normalize();
    const view = Matrix[scene.useRightHandedSystem ? "LookAtRH" : "LookAtLH"](Vector3.Zero(), ahead, top);
    camera.rotationQuaternion = Quaternion.FromRotationMatrix(view.invert());
    camera.upVector = top;
    camera.updateUpVectorFromRotation = true;
}

/** Has each tile of the stage's heights under `finest` arrive at its own frame, up to `frames`. Returns what counts a frame. */
export function delayTiles({ heights }, frames, finest) {
    let frame = 0;
    heights.has = (level, { min, max }) => {
        for (let y = Math.floor(min[1] / 64); 64 * y < max[1] && level < finest; y++) {
            for (let x = Math.floor(min[0] / 64); 64 * x < max[0]; x++) {
                if (frames * hash(x + 977 * level, y) > frame) {
                    return false;
                }
            }
        }
        return true;
    };
    return () => frame++;
}

/** The unit step from the camera through the middle of a pixel of a square target, whose rows count from the bottom. */
export function rayThrough({ camera, scene }, index, size) {
    const [u, v] = [index % size, Math.floor(index / size)].map(
        (at) => ((2 * at + 1) / size - 1) * Math.tan(camera.fov / 2),
    );
    const inView = new BABYLON.Vector3(u, v, scene.useRightHandedSystem ? -1 : 1).normalize();
    return inView.applyRotationQuaternionInPlace(camera.rotationQuaternion);
}
