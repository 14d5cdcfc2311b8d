import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { mix, seeded, smoothstep } from "../../shared/patterns.js";
import { treeKinds, type ITreeKind, type TreeName } from "./kinds.js";
import { along, around, growLimbs, inBall, type ILimb } from "./limbs.js";
import { Shape } from "./shape.js";

/** The most of a tree's triangles that go to its wood. */
const woodShare = 0.3;

/**
 * A tree of `triangles` triangles, an even number from 24 up. A seed gives the same limbs and the same area of leaves at any
 * count, so lower counts are its levels of detail.
 */
export function growTree(name: TreeName, triangles: number, seed = 1): { wood: Shape; leaves: Shape } {
    const kind: ITreeKind = treeKinds[name];
    const limbs = growLimbs(kind, seeded(seed));
    const wood = shapeWood(limbs, woodShare * triangles);
    return { wood, leaves: shapeLeaves(kind, limbs, Math.floor((triangles - wood.indices.length / 3) / 2), seed) };
}

/** A limb's sides and segments. One that would be too small to see has none. */
function cut({ radius, length }: ILimb, detail: number): [sides: number, segments: number] {
    const segments = Math.min(Math.floor(detail * Math.sqrt(radius * length)), 20);
    return [Math.min(Math.max(Math.round(2.5 * detail * radius), 3), 14), segments];
}

function shapeWood(limbs: ILimb[], triangles: number): Shape {
    const cost = (detail: number): number =>
        limbs.map((limb) => cut(limb, detail)).reduce((sum, [sides, segments]) => sum + 2 * sides * segments, 0);
    let detail = 0;
    for (let step = 128; step > 0.001; step /= 2) {
        detail += cost(detail + step) <= triangles ? step : 0;
    }
    const shape = new Shape();
    for (const limb of limbs) {
        const [sides, segments] = cut(limb, detail);
        // A tube of few sides looks thinner than its corners are apart.
        const widening = Math.PI / sides / Math.sin(Math.PI / sides);
        const laps = Math.ceil(6 * limb.radius);
        let side = around(along(limb, 0).way, 0);
        for (let row = 0; row <= segments && segments > 0; row++) {
            const share = (row / segments) ** 1.3;
            const { point, way, radius } = along(limb, share);
            const flare = limb === limbs[0] && row === 0 && segments > 4 ? 1.5 : 1;
            side = way.cross(side).cross(way).normalize();
            for (let column = 0; column <= sides; column++) {
                const turn = (2 * Math.PI * column) / sides;
                const normal = side.scale(Math.cos(turn)).add(way.cross(side).scale(Math.sin(turn)));
                const position = point.add(normal.scale(radius * widening * flare));
                shape.vertex(position, normal, (laps * column) / sides, 0.6 * share * limb.length, mix(1, 0.55, share));
            }
        }
        shape.sheet(sides, segments);
    }
    return shape;
}

/** Cards spread evenly along the twigs. They take the normals of the whole crown, which shades it softly. */
function shapeLeaves(kind: ITreeKind, limbs: ILimb[], count: number, seed: number): Shape {
    const [shape, random] = [new Shape(), seeded(seed + 1)];
    const crown = measureCrown(limbs);
    // Where the crown is narrow, cards are smaller, and there are more of them.
    const sizes = limbs.map(({ points }) => mix(0.35, 1, crown.radiusAt(points.at(-1)!.y) / crown.radius));
    const weights = limbs.map(({ length, bare }, index) => (length * (1 - bare)) / sizes[index]);
    const total = weights.reduce((sum, weight) => sum + weight);
    const meanArea = weights.reduce((sum, weight, index) => sum + weight * sizes[index] ** 2, 0) / total;
    const [turn, roll] = kind.leafSpread;
    for (let card = 0, index = 0, passed = 0; card < count; card++) {
        const place = (total * (card + random())) / count;
        while (index < limbs.length - 1 && passed + weights[index] < place) {
            passed += weights[index++];
        }
        const twig = along(limbs[index], mix(limbs[index].bare, 1, (place - passed) / weights[index]));
        // Large cards overlap less than small ones, so they need less area for the same cover.
        const size = sizes[index] * Math.sqrt((kind.leafArea * (count / 1000) ** 0.16) / count / meanArea);
        const way = twig.way.add(inBall(random).scale(turn)).normalize();
        const side = around(way, roll * (2 * random() - 1));
        const middle = twig.point.add(way.scale(0.35 * Math.min(size, 0.6)));
        // They are drawn in, so that the outline stays.
        const inward = Math.max(1 - (0.2 * Math.max(size - 0.6, 0)) / crown.radiusAt(middle.y), 0.3);
        middle.multiplyInPlace(new Vector3(inward, 1, inward));
        // Its front is the side that its normals point to, which matters to a material with two-sided lighting.
        side.scaleInPlace(Math.sign(side.cross(way).dot(crown.normalAt(middle))) || 1);
        const [shade, tilt] = [mix(0.8, 1, random()), inBall(random).scale(0.3)];
        for (let corner = 0; corner < 4; corner++) {
            const [u, v] = [corner & 1, corner >> 1];
            const point = middle.add(side.scale(size * (u - 0.5))).add(way.scale(size * (v - 0.5)));
            const normal = crown.normalAt(point);
            const exposure = Math.hypot(normal.x, normal.z, crown.heightOf(point) ** 2);
            shape.vertex(point, normal.add(tilt), u, v, shade * mix(0.45, 1, smoothstep(0.1, 1, exposure)));
        }
        shape.sheet(1, 1);
    }
    return shape;
}

interface ICrown {
    radius: number;
    radiusAt(y: number): number;
    /** From 0 at its lowest tip to 1 at its highest. */
    heightOf(point: Vector3): number;
    /** Its level part is 1 long on the crown's outside. */
    normalAt(point: Vector3): Vector3;
}

function measureCrown(limbs: ILimb[]): ICrown {
    const tips = limbs.map(({ points }) => points.at(-1)!);
    const [bottom, top] = [Math.min(...tips.map(({ y }) => y)), Math.max(...tips.map(({ y }) => y))];
    const bands = 8;
    const bandOf = (y: number): number => bands * Math.min(Math.max((y - bottom) / (top - bottom), 0), 1);
    const radii = new Array<number>(bands + 2).fill(0.3);
    for (const { x, y, z } of tips) {
        const band = Math.round(bandOf(y));
        radii[band] = Math.max(radii[band], Math.hypot(x, z));
    }
    const radiusAt = (y: number): number => {
        const band = bandOf(y);
        return mix(radii[Math.floor(band)], radii[Math.floor(band) + 1], band % 1);
    };
    const heightOf = ({ y }: Vector3): number => (y - bottom) / (top - bottom);
    const normalAt = (point: Vector3): Vector3 =>
        new Vector3(point.x / radiusAt(point.y), mix(0.3, 0.9, heightOf(point)), point.z / radiusAt(point.y));
    return { radius: Math.max(...radii), radiusAt, heightOf, normalAt };
}

/** A tussock of grass, about half a metre tall, of cards that lean outwards. */
export function growTuft(cards = 5): Shape {
    const [shape, random] = [new Shape(), seeded(3)];
    for (let card = 0; card < cards; card++) {
        const out = around(Vector3.Up(), 2.4 * card);
        const [side, height] = [Vector3.Up().cross(out), mix(0.36, 0.56, random())];
        for (let corner = 0; corner < 4; corner++) {
            const [u, v] = [corner & 1, corner >> 1];
            const point = out.scale(0.08 + 0.2 * v).add(side.scale((u - 0.5) * mix(0.55, 0.75, v)));
            point.y = mix(-0.04, height, v);
            shape.vertex(point, out.scale(0.3 * v).addInPlaceFromFloats(0, 1, 0), u, v, mix(0.7, 1, v));
        }
        shape.sheet(1, 1);
    }
    return shape;
}
