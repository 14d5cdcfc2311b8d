// Runs in the page: the same hills from the same camera, on a flat terrain and at places on an Earth.
import { contenderAsync, raceAsync } from "../frames.js";

const places = { "in a face's middle": [0, 0], "at a cube's corner": [45, (Math.atan(Math.SQRT1_2) * 180) / Math.PI] };
const engineOptions = { useLargeWorldRendering: true };

/** Moves the planet so that the place is at the origin, with y up. */
function createPlanet(scene, place) {
    const { Matrix, Quaternion, Vector3 } = BABYLON;
    const [toWorld, point] = [Matrix.Identity(), new Vector3()];
    const heights = CLIPMAPS.CreatePlanetHeightsFromFunction((x, y, z, spacing) => {
        // The function's axes are right-handed, and the scene's are not.
        Vector3.TransformCoordinatesFromFloatsToRef(x, -y, z, toWorld, point);
        return kit.grounds.hills(point.x, point.z, spacing);
    });
    // With no sea, as the flat terrain has none.
    const planet = new CLIPMAPS.ClipmapPlanet("planet", scene, { heights, seaLevel: null });
    const ground = planet.lonLatToWorld(...place);
    const rotation = Quaternion.FromUnitVectorsToRef(planet.getUp(ground), Vector3.Up(), new Quaternion());
    planet.rotationQuaternion = rotation;
    planet.position = ground.applyRotationQuaternion(rotation).negate();
    Matrix.ComposeToRef(Vector3.One(), rotation, planet.position, toWorld);
    return { planet, spacing: heights.spacing.x };
}

/** The flat terrain's results, and then each place's. */
export async function measureAsync(rounds) {
    const contenders = {};
    let spacing;
    for (const [name, place] of Object.entries(places)) {
        contenders[name] = await contenderAsync((scene) => {
            const made = createPlanet(scene, place);
            spacing = made.spacing;
            return made.planet;
        }, engineOptions);
    }
    const heights = CLIPMAPS.CreateHeightsFromFunction(kit.grounds.hills, { spacing });
    const flat = await contenderAsync(
        (scene) => new CLIPMAPS.ClipmapTerrain("flat", scene, { heights }),
        engineOptions,
    );
    const all = Object.entries({ flat, ...contenders });
    if (!all.every(([, { fillsView }]) => fillsView)) {
        throw new Error("The ground does not fill the view.");
    }
    const times = await raceAsync(
        all.map(([, contender]) => contender),
        rounds,
    );
    await kit.disposeAsync();
    return all.map(([name, { triangles, gpuBytes, picture }], at) => ({
        name,
        spacing,
        triangles,
        gpuBytes,
        picture,
        times: times[at],
    }));
}
