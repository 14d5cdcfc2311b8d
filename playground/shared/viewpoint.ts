import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { ClipmapTerrain, IClipmapSource } from "babylon-clipmaps";

const probesPerSide = 48;
/** How many probes each way count as a place's surroundings. */
const reach = 3;

/** Puts the camera above the edge of the deepest valley, looking across it. Gives the range of the heights seen. */
export async function findViewpointAsync(
    camera: FreeCamera,
    terrain: ClipmapTerrain,
    heights: IClipmapSource,
): Promise<{ lowest: number; highest: number }> {
    const isEndless = heights.width === Infinity;
    const width = (isEndless ? 48_000 : (heights.width - 1) * heights.spacing.x) * terrain.scaling.x;
    const depth = (isEndless ? 48_000 : (heights.height - 1) * heights.spacing.z) * terrain.scaling.z;
    // From far above, only coarse levels are wanted, and they are enough to choose by.
    terrain.focus = isEndless ? new Vector3(0, width, 0) : new Vector3(0, 0, 100 * depth);
    await terrain.whenSettledAsync();

    const probe = (column: number, row: number): Vector3 => {
        const [x, z] = [((column + 0.5) / probesPerSide - 0.5) * width, ((row + 0.5) / probesPerSide - 0.5) * depth];
        return new Vector3(x, terrain.getHeightAtCoordinates(x, z) ?? 0, z);
    };
    const seen: number[] = [];
    let best = { relief: -1, rim: probe(0, 0), farRim: probe(1, 1) };
    for (let row = reach; row < probesPerSide - reach; row++) {
        for (let column = reach; column < probesPerSide - reach; column++) {
            const floor = probe(column, row);
            const [rim, farRim] = [probe(column, row - reach), probe(column, row + reach)];
            seen.push(floor.y / terrain.scaling.y);
            const relief = Math.min(rim.y, farRim.y) - floor.y;
            best = relief > best.relief ? { relief, rim, farRim } : best;
        }
    }
    const { rim, farRim } = best;
    const across = farRim.z - rim.z;
    camera.position.set(rim.x, Math.max(rim.y, farRim.y) + 0.04 * across, rim.z + 0.12 * across);
    camera.rotation.set(0.17, 0.4, 0);
    terrain.focus = null;
    return { lowest: Math.min(...seen), highest: Math.max(...seen) };
}
