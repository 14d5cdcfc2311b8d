/** Signed distances on a grid whose outermost points lie clear of the mesh. */
interface IGrid {
    readonly resolution: number;
    readonly spacing: readonly number[];
    readonly distances: Float32Array;
}

/** What a mesh has that a coarse grid could miss. */
export interface IThinParts {
    /** No part is thinner than this. */
    readonly thickness: number;
    /** What to take off the distance at each point to close sheets, or null if there are none. */
    readonly seals: Float32Array | null;
}

interface IStep {
    /** How far it goes in the array, and in space. */
    readonly offset: number;
    readonly length: number;
}

/** From the corner of a box, depth grows faster than this along one of the steps. From the edge of a blade it does not. */
const leastSlope = 0.3;

export function findThinParts(grid: IGrid): IThinParts {
    const seals = findSeals(grid);
    return { seals, thickness: seals ? 0 : findThickness(grid) };
}

/** The steps to all points within `cells` along each axis, the shortest first. */
function stepsOf({ resolution, spacing }: IGrid, cells: number): IStep[] {
    const side = 2 * cells + 1;
    return Array.from({ length: side ** 3 }, (_, at) =>
        [1, side, side ** 2].map((unit) => (Math.floor(at / unit) % side) - cells),
    )
        .map((step) => ({
            offset: step[0] + resolution * (step[1] + resolution * step[2]),
            length: Math.hypot(...step.map((count, axis) => count * spacing[axis])),
        }))
        .sort((a, b) => a.length - b.length)
        .slice(1);
}

/** Whether a step leads steeply further in. One that leaves the grid lands on its far side, which is no deeper. */
function canDescend({ distances }: IGrid, at: number, steps: IStep[]): boolean {
    return steps.some(({ offset, length }) => distances[at + offset] < distances[at] - leastSlope * length);
}

/** Calls `visit` with the index of each point that has all its neighbours. */
function forEachInner({ resolution }: IGrid, visit: (at: number) => void): void {
    for (let z = 1; z < resolution - 1; z++) {
        for (let y = 1; y < resolution - 1; y++) {
            const row = resolution * (y + resolution * z);
            for (let x = 1; x < resolution - 1; x++) {
                visit(row + x);
            }
        }
    }
}

/** Twice the least depth from which no way leads steeply further in. */
function findThickness(grid: IGrid): number {
    const { distances, spacing } = grid;
    const steps = stepsOf(grid, 2);
    const reach = Math.hypot(...spacing) / 2;
    let shallowest = -Infinity;
    forEachInner(grid, (at) => {
        if (distances[at] > shallowest && distances[at] <= reach && !canDescend(grid, at, steps)) {
            shallowest = distances[at];
        }
    });
    return shallowest > -Infinity ? Math.max(-2 * shallowest, 0) : 0;
}

/** A sheet can pass between the grid's points. It shows as a sharp valley, in which interpolation never reaches 0. */
function findSeals(grid: IGrid): Float32Array | null {
    const { resolution, distances, spacing } = grid;
    const steps = stepsOf(grid, 1);
    const seal = Math.max(...spacing) / 2;
    let seals: Float32Array | null = null;
    forEachInner(grid, (at) => {
        const distance = distances[at];
        let isInValley = false;
        for (let axis = 0, stride = 1; axis < 3 && Math.abs(distance) < 1.01 * seal; axis++, stride *= resolution) {
            const [before, after] = [distances[at - stride], distances[at + stride]];
            const isLowest = Math.min(before, after) >= Math.max(distance, spacing[axis] / 4);
            isInValley ||= isLowest && before + after - 2 * distance > spacing[axis] / 2;
        }
        // Beside the edge of a solid there is a valley too, but it leads inside.
        if (isInValley && !canDescend(grid, at, steps)) {
            const marked = (seals ??= new Float32Array(distances.length));
            marked[at] = seal;
            steps.forEach(({ offset }) => (marked[at + offset] = seal));
        }
    });
    return seals;
}
