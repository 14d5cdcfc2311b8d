import type { Box } from "./box.js";
import type { ISampleFormat } from "./sampleFormat.js";
import { priorities, Source, type ILease, type ILeaseListener } from "./source.js";
import { maxDepth, StackLayout } from "./stackLayout.js";

/** A cache is drawn as a lattice with a vertex at every so many texels: as fine as a ring, where normals are twice as fine. */
export const latticeCell = 4;
/** How far from a point the reads of a clipmap reach, slopes included, in its samples. */
export const readApron = 3;

/** What a cache is drawn from. */
export interface ICacheFeed {
    has(level: number, box: Box): boolean;
    ask(level: number, box: Box): void;
}

export interface ICacheShape {
    readonly spacing: number;
    readonly stackSize: number;
    readonly format: ISampleFormat["texel"];
    /** How far from the focus the levels of an endless cache must reach, in the heights' samples. */
    readonly reach: number;
    /** Leaves out the pyramid of a bounded one, and sets the most levels. */
    readonly mostLevels?: number;
    /** On a planet, the heights' samples that one face has, with `max` included. */
    readonly face?: Box;
}

/** Along the side of a planet's face. */
const fewestTexels = 64;

const doNothing = (): void => {};

/** Texels over a terrain's heights, which only the GPU can work out. It has those whose inputs are on the GPU. */
export class CacheSource extends Source {
    public readonly pendingTiles = 0;
    public readonly layout: StackLayout;
    /** The heights' samples along a texel of level 0: a power of two, so that the two grids share their lines. */
    public readonly step: number;

    private readonly face?: Box;

    public constructor(
        heights: Source,
        heightsSize: number,
        shape: ICacheShape,
        private readonly feed: ICacheFeed,
    ) {
        const { stackSize, reach, mostLevels, face } = shape;
        const longest = mostLevels ? Infinity : Math.max(heights.width, heights.height) - 1;
        const wanted = Math.floor(Math.log2(shape.spacing / Math.max(heights.spacing.x, heights.spacing.z)) + 1e-9);
        const span = longest < Infinity ? longest : mostLevels ? 0 : 2 * reach;
        const cells = face?.size(0) ?? Infinity;
        const finest = Math.ceil(Math.log2(span / stackSize)) - maxDepth + 2;
        const step = Math.min(2 ** Math.max(wanted, finest), cells / fewestTexels);
        // A wider window would reach opposite faces.
        const size = Math.min(stackSize, cells / step);
        const spacing = { x: heights.spacing.x * step, z: heights.spacing.z * step };
        const { x, z, isMap } = heights.placement;
        const [width, height] = [heights.width, heights.height].map((side) =>
            longest < Infinity ? Math.ceil((side - 1) / step) : Infinity,
        );
        super({
            kind: "imagery",
            format: { texel: shape.format, array: Uint8Array, channels: 0, hasPoints: false },
            width,
            height,
            spacing,
            placement: { x: x + spacing.x / 2, z: z + spacing.z / 2, isMap },
            tileSize: 0,
        });
        this.step = step;
        this.face = face;
        // Its own snap and the heights', the lattice, and the apron.
        const slack = Math.max(1, size / 128) + size / 64 + latticeCell + ((readApron + 1) * size) / heightsSize;
        const inset = Math.ceil(slack / latticeCell) * latticeCell;
        const needed = Math.ceil(Math.log2(reach / step / (0.45 * size - inset))) + 1;
        this.layout = new StackLayout(this, size, Math.max(1, Math.min(needed, mostLevels ?? maxDepth)), inset);
    }

    /** A face has one cell of the lattice beyond its edges. */
    public override levelBox(level: number): Box {
        const { face } = this;
        const box = super.levelBox(level);
        for (let axis = 0; face && axis < 2; axis++) {
            const scale = this.step * 2 ** level;
            box.min[axis] = Math.max(Math.floor(face.min[axis] / scale) - latticeCell, 0);
            box.max[axis] = Math.min(Math.ceil(face.max[axis] / scale) + latticeCell, box.max[axis]);
        }
        return box;
    }

    /** A level's widest lease holds all that its others do. */
    public lease(level: number, listener?: ILeaseListener): ILease {
        const ask = (box: Box): void => void (box.isEmpty || this.feed.ask(level, box));
        return { hold: listener?.priority === priorities.rest ? ask : doNothing, release: doNothing };
    }

    public has(level: number, box: Box): boolean {
        return this.feed.has(level, box);
    }

    public read(): void {
        throw new Error("A cache's texels exist only on the GPU, so its source cannot be read.");
    }

    public onChange(): () => void {
        return doNothing;
    }

    public dispose(): void {}
}
