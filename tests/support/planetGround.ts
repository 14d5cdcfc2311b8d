import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Box } from "../../src/core/box.js";
import { DerivedSource } from "../../src/core/derivedSource.js";
import { ClipmapPlanet, CreatePlanetHeightsFromFunction } from "../../src/index.js";
import { nullScene } from "./nullScene.js";

export const cornerLatitude = (Math.atan(Math.SQRT1_2) * 180) / Math.PI;
/** The middle of a face, edges, corners, the poles and the date line. */
export const places = [
    [10, 20],
    [45, 0],
    [-135, 12],
    [90, -45],
    [45, cornerLatitude],
    [-135, -cornerLatitude],
    [0, 90],
    [77, -90],
    [180, 5],
];

/** Hills of a height, which are about six times `width` apart. */
export const hills = (height, width) => (x, y, z) =>
    (height / 3) * (Math.sin(x / width + 1) + Math.sin(y / width + 2) + Math.sin((z + x / 2) / width));

/** A planet with no sea. With `isMoved`, it is also turned. */
export function planetOf(sample, { radius, spacing, isMoved, scene, wrap = (source) => source, ...rest } = {}) {
    const { rightHanded, isLarge, ...options } = rest;
    const heights = wrap(CreatePlanetHeightsFromFunction(sample, { radius, spacing }));
    scene ??= nullScene({ rightHanded, isLarge });
    const planet = new ClipmapPlanet("planet", scene, { heights, gridSize: 15, seaLevel: null, ...options });
    if (isMoved) {
        planet.position.set(300, -2000, 50);
        planet.rotationQuaternion = Quaternion.FromEulerAngles(0.4, 2, -1);
    }
    return planet;
}

/** A source whose levels under `finest` are late, until `open` lowers that. */
export class LateSource extends DerivedSource {
    leases = new Set();

    constructor(base, finest) {
        super(base);
        this.finest = finest;
    }

    has(level) {
        return level >= this.finest;
    }

    lease(level, listener) {
        const box = new Box();
        const lease = {
            level,
            listener,
            box,
            hold: (to) => box.copyFrom(to),
            release: () => this.leases.delete(lease),
        };
        this.leases.add(lease);
        return lease;
    }

    open(finest = 0) {
        this.finest = finest;
        this.leases.forEach(({ listener }) => listener?.onArrival?.());
    }
}

/** The triangles that are drawn within some cells of a point of the world, on all faces. */
export function trianglesNear(planet, position, cells) {
    const { mapping, source } = planet._surface;
    const { cube } = mapping;
    const height = new Float32Array(1);
    const vertex = (x, y) => {
        source.read(0, new Box().set(x, y, x + 1, y + 1), height);
        return mapping.toWorld([x, y, Math.max(height[0], mapping.seaLevel)], new Vector3());
    };
    const triangles = [];
    for (let face = 0; face < 6; face++) {
        const { min, max } = cube.boxToRef(face, 0, 0, false, new Box());
        const [column, row] = mapping.toMap(position, undefined, face).map(Math.floor);
        for (let y = Math.max(row - cells, min[1]); y < Math.min(row + cells + 1, max[1]); y++) {
            for (let x = Math.max(column - cells, min[0]); x < Math.min(column + cells + 1, max[0]); x++) {
                const [first, last] = [vertex(x, y), vertex(x + 1, y + 1)];
                triangles.push([first, vertex(x + 1, y), last], [first, last, vertex(x, y + 1)]);
            }
        }
    }
    return triangles;
}

/** The nearest hit among triangles, by trying them all. */
export function firstHit(triangles, origin, direction) {
    let best = { distance: Infinity };
    for (const corners of triangles) {
        const normal = corners[1].subtract(corners[0]).cross(corners[2].subtract(corners[0]));
        const distance = corners[0].subtract(origin).dot(normal) / direction.dot(normal);
        const [a, b, c] = corners.map((corner) => corner.subtract(origin).subtract(direction.scale(distance)));
        const isInside = [a.cross(b), b.cross(c), c.cross(a)].every((v) => v.dot(normal) > -1e-7 * normal.dot(normal));
        if (isInside && distance >= 0 && distance < best.distance) {
            best = { distance, normal: normal.normalize() };
        }
    }
    return best;
}

export const randomDirection = (random) => new Vector3(random() - 0.5, random() - 0.5, random() - 0.5).normalize();
