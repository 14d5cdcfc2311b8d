import type { Box } from "./box.js";
import { check } from "./checks.js";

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

/**
 * Heights are one float a sample, in metres. Imagery is four bytes: sRGB colour and straight alpha. Data is four
 * floats, with 0 in the channels that the source lacks, and is laid out in areas as imagery is.
 */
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

/** How a source tells a lease's holder what happens. */
export interface ILeaseListener {
    /** Something in the held box has arrived. */
    onArrival(): void;
    /**
     * A part of the held box failed. `isFinal` says that it is not worth waiting for, although the source still looks
     * now and then. A lease hears of each fault once, and all leases get the same `Error` object for it.
     */
    onError(error: Error, isFinal: boolean): void;
    /** The samples in `box`, of level 0, have changed, and with them those that they feed at coarser levels. */
    onChange(box: Box): void;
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

/**
 * The side of a source that clipmaps use.
 *
 * Index x grows eastward and y northward, as u and v do on Babylon's ground, so a file's last row is y = 0. Every level
 * from 0 up exists, however coarse, and has the size that `levelSize` gives. An endless source, and the x axis of one
 * that wraps, take any index, negative ones too.
 *
 * Heights are points: sample j of level i lies on sample j·2^i of level 0, so a level's last sample can lie beyond the
 * source's edge, where it continues the slope. Imagery is areas: texel j covers [j·2^i, (j + 1)·2^i) of level 0.
 * A sample depends on the source alone, never on what was read before, and is always finite.
 */
export abstract class Source implements IClipmapSource {
    public abstract readonly kind: SourceKind;
    public abstract readonly width: number;
    public abstract readonly height: number;
    public abstract readonly spacing: ISpacing;
    public abstract readonly placement: IPlacement;
    /** Whether the east edge continues at the west edge. Heights never wrap. */
    public abstract readonly wraps: boolean;
    /** Samples arrive in squares of this size, which start at its multiples. */
    public abstract readonly tileSize: number;
    /** Tiles that a lease holds and that have not arrived. */
    public abstract readonly pendingTiles: number;
    /** Levels that are finer than the data. Defaults count them on top, so that detail does not shorten the view. */
    public readonly addedLevels: number = 0;
    /** Multiples of `spacing` under which saved edits are for these samples. Edits are saved under the first. */
    public readonly spacingAliases: readonly ISpacing[] = [{ x: 1, z: 1 }];

    public abstract lease(level: number, listener: ILeaseListener): ILease;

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

/** Array elements in one sample. */
export function channelCount(kind: SourceKind): number {
    return kind === "heights" ? 1 : 4;
}

export function sampleType(kind: SourceKind): new (length: number) => Samples {
    return kind === "imagery" ? Uint8Array : Float32Array;
}

/** Room for `count` samples of a kind. */
export function createSamples(kind: SourceKind, count: number): Samples {
    return new (sampleType(kind))(count * channelCount(kind));
}

/** Samples along one axis of a level, given the samples along that axis of level 0. */
export function levelSize(kind: SourceKind, size: number, level: number): number {
    return kind === "heights" ? Math.ceil((size - 1) / 2 ** level) + 1 : Math.ceil(size / 2 ** level);
}
