// Leaves, bark and grass, generated so that the page downloads nothing.
import { cells, fractal, mix, seeded, smoothstep } from "../../shared/patterns.js";
import { treeKinds, type ITreeKind, type TreeName } from "./kinds.js";

type Point = [u: number, v: number];

/** A square of sRGB bytes with straight alpha, whose first row is at v = 0. */
export class Picture {
    public readonly data: Uint8ClampedArray;

    /** @param clear the colour where nothing is drawn, which filtering mixes into the edges of what is */
    public constructor(
        public readonly size: number,
        clear: number[],
    ) {
        this.data = Uint8ClampedArray.from({ length: 4 * size * size }, (_, at) => clear[at & 3] ?? 0);
    }

    /** Draws from a point at an angle from upright, and gives the end. `widthAt` takes the share of the way. */
    public stroke(
        [u, v]: Point,
        angle: number,
        length: number,
        widthAt: (share: number) => number,
        color: number[],
    ): Point {
        const { size, data } = this;
        const [du, dv] = [Math.sin(angle), Math.cos(angle)];
        const end: Point = [u + du * length, v + dv * length];
        const margin = Math.max(widthAt(0), widthAt(0.4)) + 1 / size;
        const [[left, right], [low, high]] = [u, v].map((start, axis) => [
            Math.max(Math.floor(size * (Math.min(start, end[axis]) - margin)), 1),
            Math.min(size * (Math.max(start, end[axis]) + margin), size - 1),
        ]);
        for (let y = low; y < high; y++) {
            for (let x = left; x < right; x++) {
                const share = ((x / size - u) * du + (y / size - v) * dv) / length;
                const across = (x / size - u) * dv - (y / size - v) * du;
                const cover =
                    share < 0 || share > 1 ? 0 : Math.min(size * (widthAt(share) / 2 - Math.abs(across)) + 0.5, 1);
                // One half is lighter, as a leaf is folded along its rib.
                const light = (across > 0 ? 1.05 : 0.95) * mix(0.92, 1.06, share);
                for (let channel = 0, at = 4 * (y * size + x); channel < 4 && cover > 0; channel++, at++) {
                    data[at] = mix(data[at], channel < 3 ? light * color[channel] : 255, cover);
                }
            }
        }
        return end;
    }
}

const blend = ([from, to]: number[][], share: number): number[] => from.map((byte, at) => mix(byte, to[at], share));
const toward = ([u, v]: Point, angle: number, length: number): Point => [
    u + length * Math.sin(angle),
    v + length * Math.cos(angle),
];

/** A spray that grows from the middle of the lower edge. */
export function paintLeaves(name: TreeName, size = 256): Picture {
    const { foliage, leafColors, barkColors }: ITreeKind = treeKinds[name];
    const [picture, random] = [new Picture(size, blend(leafColors, 0.5)), seeded(5)];
    const green = (share: number): number[] => blend(leafColors, 0.5 * (share + random()));
    const shoot = (start: Point, angle: number, length: number): void => {
        picture.stroke(
            start,
            angle,
            length,
            (share) => mix(0.012, 0.005, share),
            blend([barkColors[0], leafColors[0]], 0.4),
        );
        const count = Math.ceil(length * { needles: 170, tufts: 150, leaves: 24 }[foliage]);
        for (let index = 1; index <= count; index++) {
            const [share, hand] = [index / count, index % 2 ? 1 : -1];
            const at = toward(start, angle, length * (foliage === "tufts" ? mix(0.4, 1, share) : share));
            if (foliage === "leaves") {
                const turn = index === count ? 0 : hand * mix(0.6, 1.2, random());
                const outline = (along: number): number => 0.062 * Math.sin(Math.PI * along ** 0.75);
                picture.stroke(at, angle + turn, mix(0.08, 0.115, random()), outline, green(random()));
            } else {
                const reach = (foliage === "tufts" ? 0.115 : 0.05) * mix(0.7, 1.1, random());
                picture.stroke(
                    at,
                    angle + hand * mix(0.2, 1.1, random()),
                    reach,
                    (along) => mix(0.013, 0.006, along),
                    green(share),
                );
            }
        }
    };
    const shoots = foliage === "needles" ? 18 : 10;
    for (let index = 0; index < shoots; index++) {
        const share = index / shoots;
        const length = mix(0.47, 0.2, share ** 1.5) * mix(0.85, 1, random());
        shoot([0.5, mix(0.04, 0.76, share)], (index % 2 ? 1 : -1) * mix(0.95, 0.65, share), length);
    }
    shoot([0.5, 0], 0, 0.88);
    return picture;
}

/** Repeats both ways. */
export function paintBark(name: TreeName, size = 128): Picture {
    const { bark, barkColors }: ITreeKind = treeKinds[name];
    const picture = new Picture(size, [0, 0, 0]);
    const grain = fractal(size, 6, bark === "papery" ? [3, 14] : [12, 4], 0.7);
    const plates = cells(size, 7, [9, 4], grain);
    for (let at = 0; at < size * size; at++) {
        const ridge =
            bark === "papery"
                ? smoothstep(-0.7, -0.35, grain[at]) * (0.92 + 0.08 * grain[at])
                : smoothstep(-0.1, 0.3, plates.edge[at]) * (0.6 + 0.3 * plates.shade[at] + 0.2 * grain[at]);
        picture.data.set([...blend(barkColors, ridge), 255], 4 * at);
    }
    return picture;
}

/** Blades that stand on the lower edge and bend as they rise. */
export function paintGrass(color: number[], size = 128): Picture {
    const [picture, random] = [new Picture(size, color), seeded(8)];
    const dry = [1.35 * color[0], 1.15 * color[1], 1.2 * color[2]];
    for (let blade = 0, pieces = 5; blade < 34; blade++) {
        let at: Point = [mix(0.2, 0.8, random()), 0];
        const [length, lean] = [mix(0.4, 1, random()), 1.2 * (at[0] - 0.5) + 0.9 * (random() - 0.5)];
        const shade = blend([color, dry], random() ** 2).map((byte) => byte * mix(0.9, 1.1, blade / 34));
        for (let piece = 0; piece < pieces; piece++) {
            const widthAt = (share: number): number => 0.024 * (1 - ((piece + share) / pieces) ** 2);
            const angle = (lean * (piece + 0.5)) / pieces;
            picture.stroke(at, angle, (1.05 * length) / pieces, widthAt, shade);
            at = toward(at, angle, length / pieces);
        }
    }
    return picture;
}
