import { Box } from "../box.js";
import { clamp } from "../clamp.js";
import { EditLayers } from "../edits/editLayers.js";
import type { EditLayer } from "../edits/layerNames.js";
import { apron, axisAlong, axisOf, Cube, faceBeyond, faceCount, signOf } from "./cube.js";

const [own, part, pair] = [new Box(), new Box(), new Box()];
const ends = new Float32Array(2);
/** What lay under the edits in the box in hand. */
let under = new Float32Array(0);

/** The x (0) or y (1) of one face that runs towards another. */
const axisTowards = (face: number, other: number): number => +(axisAlong(face, 0) !== axisOf(other));

/**
 * The edits of a planet's atlas. Each face is filtered as a terrain with edges is, so a shared edge's coarse samples come
 * from that edge alone, and stay the same bits on both faces. Aprons hold nothing, and are read from the face beyond.
 */
export class PlanetEditLayers extends EditLayers {
    private readonly cube: Cube;

    public constructor(extent: (level: number) => Box) {
        super(extent);
        this.cube = new Cube((extent(0).size(0) - 1) / 6);
    }

    public override layOver(layer: EditLayer, level: number, box: Box, target: Float32Array): Float32Array {
        if (!this.mayReachAprons(level, box)) {
            return super.layOver(layer, level, box, target);
        }
        const count = box.cellCount;
        under = under.length < count ? new Float32Array(count) : under;
        for (let at = 0; at < count; at++) {
            under[at] = target[at];
        }
        super.layOver(layer, level, box, target);
        for (let face = 0; face < faceCount; face++) {
            const { min, max } = this.withApron(face, level, part).intersectInPlace(box);
            this.cube.boxToRef(face, level, 0, true, own);
            for (let y = min[1]; y < max[1]; y++) {
                for (let x = min[0]; x < max[0]; x++) {
                    if (x < own.min[0] || x >= own.max[0] || y < own.min[1] || y >= own.max[1]) {
                        const at = (y - box.min[1]) * box.size(0) + x - box.min[0];
                        target[at] = this.layBeyond(layer, level, face, x, y, under[at]);
                    }
                }
            }
        }
        return target;
    }

    /** Any edit at all may be what an apron shows. */
    public override touches(layer: EditLayer, level: number, box: Box, first = 0): boolean {
        return super.touches(layer, level, box, first) || (this.mayReachAprons(level, box) && this.holds(layer, first));
    }

    /** Strips as long as the edge, since an apron slants along it by as many samples at each level. */
    public override echoesOf(box: Box): Box[] {
        const { cube } = this;
        const half = cube.cells / 2;
        const echoes: Box[] = [];
        for (let face = 0; face < faceCount; face++) {
            const { min, max, isEmpty } = cube.boxToRef(face, 0, 0, true, part).intersectInPlace(box);
            for (let side = 0; side < 4 && !isEmpty; side++) {
                const [along, isHigh] = [side >> 1, side % 2 > 0];
                const [low, high] = [min[along], max[along] - 1].map((index) => index - cube.middle(face, along));
                const nearest = Math.max(half - (isHigh ? high : -low), 1);
                const furthest = Math.min(half - (isHigh ? low : -high), half - 1);
                if (nearest <= furthest) {
                    const other = faceBeyond(face, along, isHigh);
                    const across = axisTowards(other, face);
                    const echo = this.withApron(other, 0, new Box(), half);
                    const [from, to] = [nearest, furthest].map((depth) => signOf(face) * (half + depth));
                    echo.min[across] = cube.middle(other, across) + Math.min(from, to);
                    echo.max[across] = cube.middle(other, across) + Math.max(from, to) + 1;
                    echoes.push(echo);
                }
            }
        }
        return echoes;
    }

    protected override facesOf(level: number): [face: Box, finer: Box][] {
        const boxOf = (face: number, at: number): Box => this.cube.boxToRef(face, at, 0, true, new Box());
        return this.hasEdges(level)
            ? Array.from({ length: faceCount }, (_, face) => [boxOf(face, level), boxOf(face, level - 1)])
            : super.facesOf(level);
    }

    /** Whether a level has samples on the faces' edges. */
    private hasEdges(level: number): boolean {
        return 2 ** level < this.cube.cells;
    }

    private mayReachAprons(level: number, box: Box): boolean {
        const face = this.cube.faceAt(box.min[0] * 2 ** level, box.min[1] * 2 ** level);
        return this.hasEdges(level) && !this.cube.boxToRef(face, level, 0, true, own).contains(box);
    }

    /** It stops short of the slot's border, which is the next slot's too. */
    private withApron(face: number, level: number, result: Box, depth = apron): Box {
        return this.cube.boxToRef(face, level, Math.min(depth, this.cube.cells / 2 ** (level + 1) - 1), true, result);
    }

    /** Lays the edits of the face beyond an edge over one sample of an apron. */
    private layBeyond(layer: EditLayer, level: number, face: number, x: number, y: number, value: number): number {
        const { cube } = this;
        const step = 2 ** level;
        const [half, angle] = [cube.cells / 2 / step, cube.cellAngle * step];
        const [offsetX, offsetY] = [x - cube.middle(face, 0) / step, y - cube.middle(face, 1) / step];
        const along = +(Math.abs(offsetY) > Math.abs(offsetX));
        const out = along ? offsetY : offsetX;
        const other = faceBeyond(face, along, out > 0);
        const across = axisTowards(other, face);
        // Both faces count angles about their shared edge alike, so the sample lies on one of the other's lines.
        const aside =
            Math.atan(Math.tan((along ? offsetX : offsetY) * angle) / Math.tan(Math.abs(out) * angle)) / angle;
        const first = clamp(Math.floor(aside), -half, half - 1);
        pair.min[across] = cube.middle(other, across) / step + signOf(face) * (2 * half - Math.abs(out));
        pair.max[across] = pair.min[across] + 1;
        pair.min[1 - across] = cube.middle(other, 1 - across) / step + first;
        pair.max[1 - across] = pair.min[1 - across] + 2;
        super.layOver(layer, level, pair, ends.fill(value));
        return ends[0] + (aside - first) * (ends[1] - ends[0]);
    }
}
