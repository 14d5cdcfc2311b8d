import type { IAimTarget } from "./aim.js";
import { clamp } from "./clamp.js";
import { HeightCell, type HeightQuery } from "./heightQuery.js";
import { createMapPoint, type Mapping } from "./mapping.js";
import type { Sight } from "./sight.js";

const mostSteps = 256;

const spot = { x: 0, y: 0, z: 0 };
const [origin, direction, point] = [createMapPoint(), createMapPoint(), createMapPoint()];
const cell = new HeightCell();

/** Finds the ground along a camera's rays, to a small part of its picture. Far cheaper than a pick, which visits every cell. */
export class GroundTarget implements IAimTarget {
    /** The altitude at which the finest ring is as large as the picture. */
    public readonly rise = 1;
    public revision = 0;

    public constructor(
        private readonly query: HeightQuery,
        private readonly mapping: Mapping & { readonly seaLevel?: number },
    ) {}

    public depthAt(sight: Sight, u: number, v: number): number {
        const { query, mapping } = this;
        const { curvature, seaLevel = -Infinity } = mapping;
        mapping.toMap(sight.pointToRef(u, v, 0, spot), origin);
        // A long step, so that the difference keeps its bits.
        mapping.toMap(sight.pointToRef(u, v, 1024, spot), direction);
        for (let axis = 0; axis < 3; axis++) {
            direction[axis] = (direction[axis] - origin[axis]) / 1024;
        }
        let depth = sight.near;
        let end = sight.far;
        // Round ground has no edges, and a ray is not straight on its map.
        for (let axis = 0; axis < 2 && !curvature; axis++) {
            const toFirst = (query.first - origin[axis]) / direction[axis];
            const toLast = (query.last[axis] - origin[axis]) / direction[axis];
            depth = Math.max(depth, Math.min(toFirst, toLast));
            end = Math.min(end, Math.max(toFirst, toLast));
        }
        let lastDepth = depth;
        let lastClearance = 0;
        for (let step = 0; step < mostSteps && depth <= end && lastDepth < end; step++) {
            const size = sight.halfHeightAt(depth);
            const level = clamp(Math.floor(Math.log2(size / (8 * mapping.cellSize))), 0, query.levelCount - 1);
            for (let axis = 0; axis < 3; axis++) {
                point[axis] = origin[axis] + depth * direction[axis];
            }
            const height = (curvature ? mapping.toMap(sight.pointToRef(u, v, depth, spot), point) : point)[2];
            // Until heights arrive, their 0 is the best guess.
            const ground = query.readCellToRef(point, level, cell) ? cell.dropInPlace(point)[2] : 0;
            const clearance = (height - Math.max(ground, seaLevel)) * mapping.scale[2];
            if (clearance <= 0) {
                // A ray that comes in under the map's edge sees nothing.
                return step > 0 ? depth + ((depth - lastDepth) * clearance) / (lastClearance - clearance) : NaN;
            }
            if (step > 0 && clearance > lastClearance && clearance * curvature > 1) {
                // It has passed the planet.
                break;
            }
            lastDepth = depth;
            lastClearance = clearance;
            // Steps grow, so that a ray that skims the ground gets somewhere.
            depth = Math.min(depth + (1 + step / 16) * Math.max(clearance, size / 8, mapping.cellSize), end);
        }
        return NaN;
    }
}
