import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { ClipmapTerrain, IGroundBounds } from "babylon-clipmaps";
import type { Pose } from "./pose.js";

const probesPerSide = 48;
/** How many probes each way count as a place's surroundings. */
const reach = 3;

/** Above the edge of the deepest valley, looking across it. */
export async function findValleyViewAsync(terrain: ClipmapTerrain, { min, max }: IGroundBounds): Promise<Pose> {
    const size = max.subtract(min);
    // From far away, only coarse levels are wanted, and they are enough to choose by.
    terrain.focus = new Vector3(0, 0, 100 * size.z);
    await terrain.whenSettledAsync();
    terrain.focus = null;

    const probe = (column: number, row: number): Vector3 => {
        const x = min.x + ((column + 0.5) / probesPerSide) * size.x;
        const z = min.z + ((row + 0.5) / probesPerSide) * size.z;
        return new Vector3(x, terrain.getHeightAtCoordinates(x, z) ?? 0, z);
    };
    let best = { relief: -Infinity, rim: min, farRim: max };
    for (let row = reach; row < probesPerSide - reach; row++) {
        for (let column = reach; column < probesPerSide - reach; column++) {
            const [rim, farRim] = [probe(column, row - reach), probe(column, row + reach)];
            const relief = Math.min(rim.y, farRim.y) - probe(column, row).y;
            best = relief > best.relief ? { relief, rim, farRim } : best;
        }
    }
    const { rim, farRim } = best;
    const across = farRim.z - rim.z;
    return [rim.x, Math.max(rim.y, farRim.y) + 0.04 * across, rim.z + 0.12 * across, 0.17, 0.4];
}
