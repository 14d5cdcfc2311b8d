import { Box } from "../box.js";
import { clamp } from "../clamp.js";
import { listen } from "../listen.js";
import { createMapPoint } from "../mapping.js";
import { texelGrid } from "../overlays/overlayGrid.js";
import { Cube } from "../planet/cube.js";
import { Source, type ILease, type ILeaseListener, type Samples, type SourceShape } from "../source.js";
import type { Placer } from "./placer.js";

/** How one instance of size 1 looks from afar. */
export interface ICrown {
    /** sRGB, from 0 to 1. */
    readonly color: readonly number[];
    /** The ground that it hides, in square units. */
    readonly area: number;
}

/** The finest levels lie near the focus, where the instances themselves are drawn. */
const strengths = [0, 0.6];
/** The ground is looked at every so many texels of level 0, and at most at every other texel. */
const finestStride = 8;

const everywhere = new Box().set(-Infinity, -Infinity, Infinity, Infinity);
const [nodes, area] = [new Box(), new Box()];
const point = createMapPoint();
let covers = new Float32Array(0);

/** A claim on a box, which outlasts a placer. */
interface IClaim {
    readonly level: number;
    readonly listener: ILeaseListener | undefined;
    readonly box: Box;
    lease: ILease | undefined;
}

/** Imagery of a scatter's colour, as opaque as its instances would be dense. It shows the forest beyond them. */
export class CanopySource extends Source {
    private placer: Placer | null = null;
    private crown: ICrown | null = null;
    private isKnown = false;
    /** The samples of the heights in a texel of level 0, along x and y. */
    private readonly scale: number[];
    private readonly claims = new Set<IClaim>();
    private readonly listeners = new Set<(box: Box) => void>();
    private stopListening: (() => void) | undefined;

    /** @param texelSide roughly, in samples of the heights */
    public constructor(
        private readonly heights: Source,
        texelSide: number,
    ) {
        const step = 2 ** Math.round(Math.log2(texelSide));
        super({ ...shapeOver(heights, step), tileSize: 64, preload: "view" });
        const isEndless = heights.width === Infinity;
        this.scale = isEndless ? [step, step] : [(heights.width - 1) / this.width, (heights.height - 1) / this.height];
    }

    public get pendingTiles(): number {
        return this.heights.pendingTiles;
    }

    /** Until the first call nothing can be read. With no placer or no crown, all is clear. */
    public show(placer: Placer | null, crown: ICrown | null): void {
        if (this.isKnown && placer === this.placer && crown === this.crown) {
            return;
        }
        const wasKnown = this.isKnown;
        this.isKnown = true;
        this.placer = placer;
        this.crown = crown;
        this.stopListening?.();
        this.stopListening = placer?.needs.onChange((changed) => this.tell(this.toTexels(changed)));
        for (const claim of this.claims) {
            this.renew(claim);
            claim.listener?.onArrival?.();
        }
        if (wasKnown) {
            this.tell(everywhere);
        }
    }

    public lease(level: number, listener?: ILeaseListener): ILease {
        const claim: IClaim = { level, listener, box: new Box(), lease: undefined };
        this.claims.add(claim);
        this.renew(claim);
        return {
            hold: (box) => {
                claim.box.copyFrom(box);
                claim.lease?.hold(this.areaUnder(level, box), 0, 0);
            },
            release: () => this.claims.delete(claim) && claim.lease?.release(),
        };
    }

    public has(level: number, box: Box): boolean {
        return (
            this.isKnown &&
            (this.isClear(level) || this.placer!.needs.has(this.levelRead(level), this.areaUnder(level, box)))
        );
    }

    public read(level: number, box: Box, target: Samples): void {
        target.fill(0, 0, 4 * box.cellCount);
        if (this.isClear(level) || !this.findCovers(level, box)) {
            return;
        }
        const [red, green, blue] = this.crown!.color.map((each) => Math.round(255 * each));
        const [stride, width, strength] = [strideAt(level), nodes.size(0) | 0, 255 * (strengths[level] ?? 1)];
        for (let row = box.min[1], at = 0; row < box.max[1]; row++) {
            const y = (row + 0.5) / stride - nodes.min[1];
            for (let column = box.min[0]; column < box.max[0]; column++, at += 4) {
                const x = (column + 0.5) / stride - nodes.min[0];
                const node = (y | 0) * width + (x | 0);
                const low = covers[node] + (x - (x | 0)) * (covers[node + 1] - covers[node]);
                const high = covers[node + width] + (x - (x | 0)) * (covers[node + width + 1] - covers[node + width]);
                target[at] = red;
                target[at + 1] = green;
                target[at + 2] = blue;
                target[at + 3] = strength * (low + (y - (y | 0)) * (high - low)) + 0.5;
            }
        }
    }

    public onChange(listener: (box: Box) => void): () => void {
        return listen(this.listeners, listener);
    }

    public dispose(): void {
        this.show(null, null);
    }

    private isClear(level: number): boolean {
        return !this.placer || !this.crown || strengths[level] === 0;
    }

    /** The level of the ground's data that a level is drawn from. */
    private levelRead(level: number): number {
        const coarsest = this.heights.width < Infinity ? this.placer!.ground.options.query.levelCount - 1 : Infinity;
        return Math.min(Math.round(Math.log2(this.scale[0] * strideAt(level))) + level, coarsest);
    }

    private renew(claim: IClaim): void {
        const { level, listener, box, lease: old } = claim;
        claim.lease = this.isClear(level) ? undefined : this.placer!.needs.lease(this.levelRead(level), listener);
        claim.lease?.hold(this.areaUnder(level, box), 0, 0);
        old?.release();
    }

    /** The samples of the heights between the points that a box is drawn from, which are left in `nodes`. */
    private areaUnder(level: number, box: Box): Box {
        const stride = strideAt(level);
        for (let axis = 0; axis < 2; axis++) {
            nodes.min[axis] = Math.floor(box.min[axis] / stride);
            nodes.max[axis] = Math.ceil(box.max[axis] / stride) + 1;
            // A point beyond the ground's edge is moved onto it.
            area.min[axis] = (nodes.min[axis] - 1) * stride * 2 ** level * this.scale[axis];
            area.max[axis] = nodes.max[axis] * stride * 2 ** level * this.scale[axis];
        }
        return box.isEmpty ? area.clear() : area;
    }

    /** Finds the share of the ground that is hidden at each of `nodes`, and says whether there is any. */
    private findCovers(level: number, box: Box): boolean {
        const { rules, lattice, ground, side } = this.placer!;
        const { faces, mapping } = ground.options;
        const [stepX, stepY] = this.scale.map((each) => each * strideAt(level) * 2 ** level);
        const levelRead = this.levelRead(level);
        const layers = rules.density * this.crown!.area * ((rules.scale[0] + rules.scale[1]) / 2) ** 2;
        // Clumps that are smaller than a step even out.
        const detail = Math.min(rules.clumpSize / (2 * stepX * mapping.cellSize), 1);
        let most = 0;
        this.areaUnder(level, box);
        covers = covers.length < nodes.cellCount ? new Float32Array(2 * nodes.cellCount) : covers;
        for (let row = nodes.min[1], at = 0; row < nodes.max[1]; row++) {
            for (let column = nodes.min[0]; column < nodes.max[0]; column++, at++) {
                point[0] = column * stepX;
                point[1] = row * stepY;
                const isOnGround = moveOntoFace(faces, stepX, stepY);
                const share = isOnGround ? ground.shareAt(point, levelRead) / (mapping.areaAt?.(point) ?? 1) : 0;
                const depth = share * layers;
                const clumped =
                    share > 0 ? Math.exp(-depth * lattice.clumpingAt(point[0] / side[0], point[1] / side[1])) : 1;
                const even =
                    detail < 1
                        ? (Math.exp(-depth * (1 - rules.clumping)) +
                              Math.exp(-depth) +
                              Math.exp(-depth * (1 + rules.clumping))) /
                          3
                        : 0;
                most = Math.max(most, (covers[at] = 1 - even - detail * (clumped - even)));
            }
        }
        return most > 0.002;
    }

    private toTexels({ min, max }: Box): Box {
        const [left, bottom] = min.map((edge, axis) => Math.floor(edge / this.scale[axis]) - finestStride);
        const [right, top] = max.map((edge, axis) => Math.ceil(edge / this.scale[axis]) + finestStride);
        return new Box().set(left, bottom, right, top);
    }

    private tell(box: Box): void {
        this.listeners.forEach((listener) => listener(box));
    }
}

const strideAt = (level: number): number => Math.max(finestStride / 2 ** level, 2);

/** Says whether `point` is within a step of a face, and if so, moves it onto that. */
function moveOntoFace(faces: readonly Box[], stepX: number, stepY: number): boolean {
    for (let face = 0; face < faces.length; face++) {
        const { min, max } = faces[face];
        const x = clamp(point[0], min[0], max[0] - 0.25);
        const y = clamp(point[1], min[1], max[1] - 0.25);
        if (Math.abs(x - point[0]) <= stepX && Math.abs(y - point[1]) <= stepY) {
            point[0] = x;
            point[1] = y;
            return true;
        }
    }
    return false;
}

/** That of imagery which lies on some heights, with about `step` of their samples to a texel. */
function shapeOver(heights: Source, step: number): Omit<SourceShape, "tileSize"> {
    if (heights.body) {
        return new Cube(Math.max(Cube.Of(heights).cells / step, 64)).shapeOn(heights.body, "imagery");
    }
    return texelGrid(heights, 1 / step);
}
