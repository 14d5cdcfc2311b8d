// Small meshes to scatter, coloured by their vertices.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateIcoSphereVertexData } from "@babylonjs/core/Meshes/Builders/icoSphereBuilder.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { mix, seeded } from "../shared/patterns.js";

const bark = [78, 66, 56];

/** Collects triangles. Foliage takes the normals of its whole crown, which shades it softly and keeps it from sparkling. */
class Triangles {
    private readonly arrays = { positions: [] as number[], normals: [] as number[], colors: [] as number[] };
    private readonly indices: number[] = [];

    /** Three in a row make a triangle. `color` is three sRGB bytes. */
    public corner(position: Vector3, normal: Vector3, color: number[], light: number): void {
        this.indices.push(this.vertex(position, normal, color, light));
    }

    /** A cone whose rim is any loop of points, each with its brightness. They are shared, as every vertex reads the ground. */
    public cone(apex: Vector3, rim: [point: Vector3, light: number][], color: number[], apexLight: number): void {
        const top = this.vertex(apex, Vector3.Up(), color, apexLight);
        rim.forEach(([point, light], index) => {
            const normal = new Vector3(point.x, 0, point.z).normalize().addInPlaceFromFloats(0, 0.6, 0);
            this.indices.push(top, this.vertex(point, normal, color, light), top + 1 + ((index + 1) % rim.length));
        });
    }

    public trunk(radius: number, top: number): void {
        const rim = [0, 1, 2, 3].map((side): [Vector3, number] => [
            outward((side * Math.PI) / 2, -1 / radius).scale(radius),
            1,
        ]);
        this.cone(new Vector3(0, top, 0), rim, bark, 0.6);
    }

    public toVertexData(): VertexData {
        return Object.assign(new VertexData(), this.arrays, { indices: this.indices });
    }

    private vertex(position: Vector3, normal: Vector3, color: number[], light: number): number {
        this.arrays.normals.push(...normal.normalizeToNew().asArray());
        this.arrays.colors.push(...color.map((byte) => ((light * byte) / 255) ** 2.2), 1);
        return this.arrays.positions.push(...position.asArray()) / 3 - 1;
    }
}

const outward = (turn: number, y = 0): Vector3 => new Vector3(Math.cos(turn), y, Math.sin(turn));

/** A spruce 16 m tall, of tiers of drooping branches. */
export function conifer(color: number[]): VertexData {
    const [triangles, random] = [new Triangles(), seeded(1)];
    triangles.trunk(0.3, 14);
    for (let tier = 0, tiers = 9; tier < tiers; tier++) {
        const share = tier / (tiers - 1);
        const [y, reach, points] = [
            mix(2.2, 14.4, share ** 0.9),
            mix(3.4, 0.6, share),
            2 * Math.round(mix(8, 4, share)),
        ];
        const rim = Array.from({ length: points }, (_, point): [Vector3, number] => {
            const isTip = point % 2 === 0;
            const length = reach * (isTip ? mix(0.8, 1.15, random()) : 0.4);
            const drop = reach * (isTip ? 0.25 * random() : -0.1);
            const turn = 2.4 * tier + (2 * Math.PI * (point + 0.5 * random())) / points;
            return [
                outward(turn)
                    .scale(length)
                    .addInPlaceFromFloats(0, y - drop, 0),
                isTip ? mix(1, 1.3, random()) : 0.7,
            ];
        });
        triangles.cone(new Vector3(0, y + mix(3.2, 1.9, share), 0), rim, color, mix(0.5, 0.9, share));
    }
    return triangles.toVertexData();
}

/** A juniper 3 m tall: sprays of leaves around a few uneven crowns. */
export function bush(color: number[]): VertexData {
    const [triangles, random] = [new Triangles(), seeded(2)];
    const inBall = (): Vector3 => new Vector3(random() - 0.5, random() - 0.5, random() - 0.5).normalize();
    triangles.trunk(0.2, 2.5);
    for (let crown = 0; crown < 6; crown++) {
        const center = outward(2.4 * crown)
            .scale(1 - 0.17 * crown)
            .addInPlaceFromFloats(0, 0.7 + 0.3 * crown, 0);
        for (let spray = 0; spray < 20; spray++) {
            const out = inBall();
            const light = mix(0.85, 1.1, random()) + 0.2 * out.y;
            const normal = out.add(new Vector3(0.5 * center.x, 0.9, 0.5 * center.z));
            [0, 1, 2].forEach(() =>
                triangles.corner(center.add(out.scale(0.45)).add(inBall().scale(0.5)), normal, color, light),
            );
        }
    }
    return triangles.toVertexData();
}

/** A tussock of grass, up to half a metre tall. */
export function tuft(color: number[]): VertexData {
    const [triangles, random] = [new Triangles(), seeded(3)];
    for (let blade = 0; blade < 22; blade++) {
        const turn = 7 * random();
        const root = outward(turn).scale(0.3 * random());
        const across = outward(7 * random()).scale(0.011);
        const tip = root
            .add(outward(turn + random()).scale(0.2 * random()))
            .addInPlaceFromFloats(0, mix(0.16, 0.42, random()), 0);
        [root.add(across), root.subtract(across)].forEach((foot) => triangles.corner(foot, Vector3.Up(), color, 0.8));
        triangles.corner(tip, outward(turn, 2), color, mix(1, 1.35, random()));
    }
    return triangles.toVertexData();
}

/** A stone a metre wide: a ball with slices cut off. */
export function boulder(color: number[]): VertexData {
    const [triangles, random] = [new Triangles(), seeded(4)];
    const cuts = Array.from({ length: 26 }, () =>
        outward(7 * random(), 3 * random() - 1)
            .normalize()
            .scale(mix(0.5, 0.85, random())),
    );
    const { positions, indices } = CreateIcoSphereVertexData({ radius: 1, subdivisions: 2 });
    const points = Array.from(indices!, (index) => {
        const point = Vector3.FromArray(positions!, 3 * index);
        const beyond = Math.max(1, ...cuts.map((cut) => cut.dot(point) / cut.lengthSquared()));
        return point.multiplyByFloats(0.8 / beyond, 0.5 / beyond, 0.6 / beyond);
    });
    for (let at = 0; at < points.length; at += 3) {
        const corners = points.slice(at, at + 3);
        const normal = corners[0].subtract(corners[1]).cross(corners[2].subtract(corners[1])).normalize();
        const light = mix(0.94, 1.06, random());
        corners.forEach((point) => triangles.corner(point, normal.add(point), color, light * (0.85 + 0.5 * point.y)));
    }
    return triangles.toVertexData();
}
