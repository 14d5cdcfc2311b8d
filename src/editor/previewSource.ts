import type { Box } from "../core/box.js";
import type { Samples } from "../core/source.js";
import { centred } from "../sources/options.js";
import { ResidentSource } from "../sources/residentSource.js";

/** An island of hills, from 0 to about 1, over the unit square. */
function relief(u: number, v: number): number {
    let height = 0.5;
    for (let turns = 11; turns < 100; turns *= 2) {
        height += (3 / turns) * Math.sin(turns * u + Math.sin(turns * v)) * Math.cos(turns * v + turns);
    }
    return 1.3 * height * Math.sin(Math.PI * u) * Math.sin(Math.PI * v);
}

/** The preview's ground, two units wide: heights in metres, or a map of them with a chequer of each level's texels. */
export class PreviewSource extends ResidentSource {
    public constructor(kind: "heights" | "imagery") {
        const [width, height, spacing] = [512, 512, { x: 1 / 256, z: 1 / 256 }];
        super({ kind, width, height, spacing, placement: centred(width, height, spacing) });
    }

    public read(level: number, { min, max }: Box, target: Samples): void {
        const step = 2 ** level / this.width;
        for (let y = min[1], at = 0; y < max[1]; y++) {
            for (let x = min[0]; x < max[0]; x++, at++) {
                const height = relief(x * step, y * step);
                const color = height < 0.1 ? [50, 110, 190] : [60 + 170 * height, 150 + 50 * height, 40 + 140 * height];
                if (this.kind === "heights") {
                    target[at] = 3300 * height;
                } else {
                    target.set([...color.map((channel) => channel * ((x ^ y) & 8 ? 1 : 0.8)), 255], 4 * at);
                }
            }
        }
    }
}
