import { Box } from "./box.js";
import { check } from "./checks.js";
import type { IPendingEdits } from "./edits/callQueue.js";
import type { Georeference } from "./georeference.js";
import type { IBody } from "./planet/body.js";
import { colorAreas, floatAreas, floatPoints, levelSize, type ISampleFormat } from "./sampleFormat.js";

/** What a source's samples mean. "data" is up to four independent channels, such as splat weights or moisture. */
export type SourceKind = "heights" | "imagery" | "data";

/** Metres between two samples, along each world axis. */
export interface ISpacing {
    readonly x: number;
    readonly z: number;
}

/** Samples that a clipmap can stream. A source belongs to no scene, and any number of clipmaps can share it. */
export interface IClipmapSource {
    readonly kind: SourceKind;
    /** Samples from west to east, or `Infinity` for an endless source. */
    readonly width: number;
    /** Samples from north to south, or `Infinity` for an endless source. */
    readonly height: number;
    readonly spacing: ISpacing;
    /** Stops the source's requests and frees what it has cached. */
    dispose(): void;
}

/** What is loaded besides what the cameras see: nothing, or all round the focus. */
export type Preload = "view" | "around";

export type Samples = Float32Array | Uint8Array;

/** Where a source lies in the world. */
export interface IPlacement {
    /** The position of sample (0, 0) of level 0, in a left-handed scene. For imagery, of that texel's centre. */
    readonly x: number;
    readonly z: number;
    /** True for a map, whose z changes sign in a right-handed scene. False for a function of world coordinates. */
    readonly isMap: boolean;
}

/** How the terrain that a source comes from lies in its scene. It scales and then moves what `placement` has placed. */
export interface ISourcePose {
    readonly position: number[];
    readonly scale: number[];
    readonly isRightHanded: boolean;
}

/** The order in which requests are made. Those that a query, a body or an edit waits for count as physics. */
export const priorities = { physics: 0, geometry: 1, shading: 2, rest: 3 } as const;

/** A lease's holder, as its source knows it. */
export interface ILeaseListener {
    /** One of `priorities`; physics by default. With a fraction, it is the rank of a load that waits for the box. */
    readonly priority?: number;
    /** Loads that the box leaves are finished while they are within this many samples of (x, y), as it may turn back. */
    readonly reach?: number;
    /** Something in the held box has arrived. */
    onArrival?(): void;
    /**
     * A part of the held box failed. `isFinal` says that it is not worth waiting for, although the source still looks
     * now and then. A lease hears of each fault once, and all leases get the same `Error` object for it.
     */
    onError?(error: Error, isFinal: boolean): void;
}

/** One reader's claim on a box of one level: the source loads that box, and keeps it while the claim lasts. */
export interface ILease {
    /**
     * Moves the claim; an empty box claims nothing. Samples near (x, y), in the level's own indices, come first.
     * Called every frame, so it allocates nothing unless the box reaches other tiles.
     */
    hold(box: Box, x: number, y: number): void;
    release(): void;
}

/** Hears of a box of level 0. With a `level`, only that level's samples have changed there. */
export type ChangeListener = (box: Box, level?: number) => void;

/** What a source is, apart from its samples. `Source` says what each member is, and has the defaults. */
export type SourceShape = Pick<Source, "kind" | "width" | "height" | "spacing" | "placement" | "tileSize"> &
    Partial<Pick<Source, "format" | "wraps" | "georeference" | "body" | "addedLevels" | "spacingAliases" | "preload">>;

/** The format that each kind is read in. */
export const formatOf = { heights: floatPoints, imagery: colorAreas, data: floatAreas };

/**
 * The side of a source that clipmaps use.
 *
 * Index x grows eastward and y northward, as u and v do on Babylon's ground, so a file's last row is y = 0. Every level
 * from 0 up exists, however coarse, and has the size that `levelSize` gives. An endless source, and the x axis of one
 * that wraps, take any index, negative ones too.
 *
 * A sample depends on the source alone, never on what was read before, and is always finite. Heights are in metres,
 * and continue the slope where a level's last one lies beyond the edge.
 */
export abstract class Source implements IClipmapSource {
    public readonly kind: SourceKind;
    public readonly format: ISampleFormat;
    public readonly width: number;
    public readonly height: number;
    /** Whether the east edge continues at the west edge. Heights never wrap. */
    public readonly wraps: boolean;
    /** Samples arrive in squares of this size, which start at its multiples. */
    public readonly tileSize: number;
    public readonly spacing: ISpacing;
    public readonly placement: IPlacement;
    /** The map that the world of `placement` is a part of. */
    public readonly georeference: Georeference | null;
    /** For a planet's atlas, as a `Cube` lays it out. */
    public readonly body: IBody | null;
    /** Levels that are finer than the data. Defaults count them on top, so that detail does not shorten the view. */
    public readonly addedLevels: number;
    /** Multiples of `spacing` under which saved edits are for these samples. Edits are saved under the first. */
    public readonly spacingAliases: readonly ISpacing[];
    /** A terrain's default for this source: "view" where a sample costs a download. */
    public readonly preload: Preload;
    /** The edits that have been called and have yet to reach these samples, terrain by terrain. */
    public readonly pendingEdits: readonly IPendingEdits[] = [];
    /** Tiles that a lease holds and that have not arrived. */
    public abstract readonly pendingTiles: number;

    public constructor(shape: SourceShape) {
        this.kind = shape.kind;
        this.format = shape.format ?? formatOf[shape.kind];
        this.width = shape.width;
        this.height = shape.height;
        this.wraps = shape.wraps ?? false;
        this.tileSize = shape.tileSize;
        this.spacing = shape.spacing;
        this.placement = shape.placement;
        this.georeference = shape.georeference ?? null;
        this.body = shape.body ?? null;
        this.preload = shape.preload ?? "around";
        this.addedLevels = shape.addedLevels ?? 0;
        this.spacingAliases = shape.spacingAliases ?? [{ x: 1, z: 1 }];
    }

    public abstract lease(level: number, listener?: ILeaseListener): ILease;

    /** Whether all of a box, which lies inside the level, can be read now. Allocates nothing. */
    public abstract has(level: number, box: Box): boolean;

    /**
     * Copies a box for which `has` is true to the start of `target`: x fastest, lowest y first, rows tightly packed.
     * Allocates nothing. Throws when a user's function does, or when it gives something that is not a sample.
     */
    public abstract read(level: number, box: Box, target: Samples): void;

    public abstract dispose(): void;

    /** Reads the 2 × 2 heights of one cell if they are at hand, and says whether they were. */
    public readCell(level: number, cell: Box, target: Float32Array): boolean {
        const isAtHand = this.has(level, cell);
        if (isAtHand) {
            this.read(level, cell, target);
        }
        return isAtHand;
    }

    /** The indices that a level has. */
    public levelBox(level: number): Box {
        const width = this.wraps ? Infinity : levelSize(this.format, this.width, level);
        const height = levelSize(this.format, this.height, level);
        return new Box().set(width < Infinity ? 0 : -width, height < Infinity ? 0 : -height, width, height);
    }

    /**
     * Tells `listener` of each box of level 0 whose samples change, and with them those that they feed at coarser levels.
     * Returns what stops that.
     */
    public abstract onChange(listener: ChangeListener): () => void;

    /** For imagery or data from a file: the same where its map puts it in the world of `heights`, if they share one. */
    public alignByMap?(heights: Source): Source | null;

    /** For a source that has no grid of its own: the same on that of a ground's heights. The caller disposes it. */
    public layOn?(heights: Source, isRightHanded: boolean): Source;

    /** Whether shaders know every sample to be 0, and read none. */
    public isBlank?(): boolean;

    /** Where the terrain is now, for a source that comes from one. */
    public getPose?(): ISourcePose | undefined;

    /** Whether the cell of level 0 that has this lowest corner is cut out of the ground. */
    public isHole?(x: number, y: number): boolean;

    /** Tells `listener` of boxes around all the cells that are holes now, and then of those that change, until `signal` aborts. */
    public watchHoles?(listener: (box: Box) => void, signal: AbortSignal): void;
}

/** Refuses an option that is not one of the library's sources. */
export function asSource(option: string, value: IClipmapSource, opener = "OpenHeightsAsync"): Source {
    const hint = value instanceof Promise ? " (await it first)" : "";
    check(value instanceof Source, option, `a source, such as ${opener} gives${hint}`, value);
    return value;
}

/** Where even an endless source ends, in samples from the origin. Not far beyond, adding 1 to an index changes nothing. */
export const furthestSample = 2 ** 50;

/** Room for `count` samples of a kind. */
export function createSamples(kind: SourceKind, count: number): Samples {
    const { array, channels } = formatOf[kind];
    return new array(count * channels);
}

export function channelCount(kind: SourceKind): number {
    return formatOf[kind].channels;
}
