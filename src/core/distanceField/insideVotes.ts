/** Where a line passes through the mesh, in cells along the line, and which way the triangle there faces: 1 or −1. */
type Crossing = [depth: number, facing: number];

// Lines run this far beside the grid points, in cells, so that they miss the edges and corners of regular meshes.
const nudgeU = Math.SQRT2 * 1e-6;
const nudgeV = Math.PI * 1e-6;

/** Crossings closer than this, in cells, are one surface that was modelled twice. */
const coincident = 1e-4;

/**
 * Counts, for each point of a grid, how many of its six rays along the axes find it inside a mesh. All the points of
 * a grid line share their rays, so each triangle is only rasterized three times.
 * @param corners nine numbers a triangle, in cells from the grid's first point
 */
export function countInsideVotes(corners: Float64Array, size: number): Uint8Array {
    const votes = new Uint8Array(size ** 3);
    for (let axis = 0; axis < 3; axis++) {
        const [stride, strideU, strideV] = [0, 1, 2].map((turn) => size ** ((axis + turn) % 3));
        findCrossings(corners, size, axis).forEach((crossings, line) => {
            const start = (line % size) * strideU + Math.floor(line / size) * strideV;
            vote(mergeCoincident(crossings), size, (index, count) => (votes[start + index * stride] += count));
        });
    }
    return votes;
}

function findCrossings(corners: Float64Array, size: number, axis: number): Map<number, Crossing[]> {
    const lines = new Map<number, Crossing[]>();
    for (let at = 0; at < corners.length; at += 9) {
        const [depths, us, vs] = [0, nudgeU, nudgeV].map((nudge, turn) =>
            [0, 3, 6].map((corner) => corners[at + corner + ((axis + turn) % 3)] - nudge),
        );
        const [firstU, lastU, lastV] = [Math.ceil(Math.min(...us)), Math.max(...us), Math.max(...vs)];
        for (let v = Math.ceil(Math.min(...vs)); v <= lastV; v++) {
            for (let u = firstU; u <= lastU; u++) {
                // Neighbours compute the same products for the edge that they share, so no line slips between them.
                const a = (us[1] - u) * (vs[2] - v) - (us[2] - u) * (vs[1] - v);
                const b = (us[2] - u) * (vs[0] - v) - (us[0] - u) * (vs[2] - v);
                const c = (us[0] - u) * (vs[1] - v) - (us[1] - u) * (vs[0] - v);
                if (a * b > 0 && b * c > 0) {
                    const crossings = lines.get(u + v * size) ?? [];
                    crossings.push([(a * depths[0] + b * depths[1] + c * depths[2]) / (a + b + c), Math.sign(a)]);
                    lines.set(u + v * size, crossings);
                }
            }
        }
    }
    return lines;
}

/** Sorts crossings, and makes one of those at the same depth. A two-sided surface ends up facing neither way. */
function mergeCoincident(crossings: Crossing[]): Crossing[] {
    const merged: Crossing[] = [];
    for (const crossing of crossings.sort((a, b) => a[0] - b[0])) {
        const last = merged.at(-1);
        if (last && crossing[0] - last[0] < coincident) {
            last[1] += crossing[1];
        } else {
            merged.push(crossing);
        }
    }
    return merged;
}

function vote(crossings: Crossing[], size: number, add: (index: number, count: number) => void): void {
    // Where a line leaves as often as it enters, the winding number also sees into parts that overlap. Elsewhere the
    // mesh is open or its triangles disagree, and each ray goes by whether it crosses an odd number of them.
    const total = crossings.reduce((sum, [, facing]) => sum + facing, 0);
    const isOriented = total === 0 && crossings.some(([, facing]) => facing);
    for (let index = 0, passed = 0, winding = 0; index < size; index++) {
        while (passed < crossings.length && crossings[passed][0] < index) {
            winding += crossings[passed++][1];
        }
        add(index, isOriented ? (winding ? 2 : 0) : (passed & 1) + ((crossings.length - passed) & 1));
    }
}
