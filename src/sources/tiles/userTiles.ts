import { Box, copyBox } from "../../core/box.js";
import { check, checkInteger, checkOptions, checkPositive, reasonOf, show } from "../../core/checks.js";
import { resample } from "../../core/resampleGrid.js";
import { areaTaps, pointTaps } from "../../core/resampleTaps.js";
import { channelCount, createSamples, type IClipmapSource, type Samples, type SourceKind } from "../../core/source.js";
import { withTimeoutAsync } from "../async.js";
import { Cache } from "../cache.js";
import { TransientError } from "../errors.js";
import { centred } from "../options.js";
import { samplesTouching, type ISourceRectangle } from "../rectangle.js";
import { TiledSource } from "./tiledSource.js";

/** The square of samples that a source asks its function for. Sample (i, j) lies at x + i · spacing, z + j · spacing. */
export interface ITileRequest {
    /** 0 is the finest. Each level has twice the spacing of the one before. */
    readonly level: number;
    /** The position of the first sample, in metres. For colour and data, it is that texel's centre. */
    readonly x: number;
    readonly z: number;
    /** Which tile of its level this is, along x and along z. */
    readonly column: number;
    readonly row: number;
    /** Samples along each side. */
    readonly size: number;
    /** Metres between two samples of this level. */
    readonly spacing: number;
    /** Aborts when the tile is no longer wanted. */
    readonly signal: AbortSignal;
}

/** Options of `CreateSourceFromTiles`. */
export interface ITileSourceOptions {
    /** Metres between the finest samples. The default is 1. */
    spacing?: number;
    /** Numbers in a sample. The default is 1, or 4 for imagery. */
    channels?: number;
    /** By default 1 channel is heights, 2 are data, and 3 or 4 are imagery, each from 0 to 255. */
    kind?: SourceKind;
    /** With `height`, the finest level's samples in a source that is centred on the origin. The default is endless. */
    width?: number;
    height?: number;
    /** Samples along each side of a tile. The default is 128. */
    tileSize?: number;
    /** How many tiles are asked for at once. The default is 6. */
    maxRequests?: number;
    /** Milliseconds after which a tile is given up and asked for again. The default is 30,000. */
    timeout?: number;
    /** The most bytes of tiles to keep, besides those in use. The default is 64 MiB. */
    cacheBytes?: number;
}

/** A source whose tiles come from a function. */
export interface ITileSource extends IClipmapSource {
    /** Asks again for the tiles that touch a rectangle, in the metres of `ITileRequest`, or for all of them. */
    invalidate(rectangle?: ISourceRectangle): void;
}

type TileFunction = (request: ITileRequest) => Promise<ArrayLike<number> | null> | ArrayLike<number> | null;

/** Where the search for a parent ends. */
const coarsestLevel = 32;

class UserTileSource extends TiledSource implements ITileSource {
    private readonly channels: number;
    private readonly timeout: number;
    /** The level at which one tile spans the source. Coarser ones are made from that tile. */
    private readonly topLevel: number;

    public constructor(
        private readonly getTile: TileFunction,
        options: ITileSourceOptions,
    ) {
        const {
            spacing: step = 1,
            width = Infinity,
            height = Infinity,
            tileSize = 128,
            maxRequests = 6,
            timeout = 30_000,
        } = options;
        const { channels = options.kind === "imagery" ? 4 : 1 } = options;
        const { kind = channels === 1 ? "heights" : channels === 2 ? "data" : "imagery" } = options;
        check(typeof getTile === "function", "The first argument", "a function that gives a tile", getTile);
        check(["heights", "imagery", "data"].includes(kind), "kind", '"heights", "imagery" or "data"', kind);
        checkInteger("channels", channels, options.kind === "imagery" ? 3 : 1, channelCount(kind));
        checkPositive("spacing", step);
        checkPositive("timeout", timeout);
        checkInteger("tileSize", tileSize, 8, 2048);
        checkInteger("maxRequests", maxRequests, 1, 1024);
        const isBounded = width !== Infinity || height !== Infinity;
        if (isBounded) {
            checkInteger("width", width, 2, 2 ** 30);
            checkInteger("height", height, 2, 2 ** 30);
        }
        const spacing = { x: step, z: step };
        const first = kind === "heights" ? 0 : step / 2;
        const placement = isBounded ? centred(width, height, spacing) : { x: first, z: first, isMap: false };
        super({ kind, width, height, spacing, placement, tileSize, preload: "view" }, new Cache(options.cacheBytes), {
            loads: maxRequests,
            isStrict: true,
        });
        this.channels = channels;
        this.timeout = timeout;
        this.topLevel = Math.max(0, Math.ceil(Math.log2(Math.max(width, height) / tileSize)));
    }

    public invalidate(rectangle?: ISourceRectangle): void {
        // A generator filters coarse levels.
        this.forget(samplesTouching(this, rectangle), 2);
    }

    protected loadAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        return level > this.topLevel ? this.halveAsync(level, box, signal) : this.askAsync(level, box, signal);
    }

    private async halveAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        const { kind, tileSize } = this;
        const finer = this.levelBox(level - 1).intersectInPlace(new Box().set(0, 0, tileSize, tileSize));
        const [x, y] = [this.width, this.height].map((size, axis) => {
            const end = kind === "heights" ? Infinity : size;
            const from = { count: finer.max[axis], start: 0, step: 2 ** (level - 1), end };
            const to = { ...from, count: box.max[axis], step: 2 ** level };
            return kind === "heights" ? pointTaps(from, to, 0, to.count, to.step / 4) : areaTaps(from, to, 0, to.count);
        });
        const window = finer.set(x.first, y.first, x.first + x.length, y.first + y.length);
        return resample(kind, await this.readAsync(level - 1, window, signal), x.length, x, y);
    }

    private async askAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        const { kind, tileSize: size, placement } = this;
        const spacing = this.spacing.x * 2 ** level;
        const toCentre = kind === "heights" ? 0 : (spacing - this.spacing.x) / 2;
        const [x, z] = [placement.x + toCentre + box.min[0] * spacing, placement.z + toCentre + box.min[1] * spacing];
        const request = { level, x, z, column: box.min[0] / size + 0, row: box.min[1] / size + 0, size, spacing };
        const values = await withTimeoutAsync("The tile function", this.timeout, signal, async (inner) => {
            try {
                return await this.getTile({ ...request, signal: inner });
            } catch (thrown) {
                throw new TransientError(`The tile function failed: ${reasonOf(thrown)}`);
            }
        });
        if (values !== null) {
            return this.toSamples(values, box);
        }
        if (level >= coarsestLevel) {
            throw new Error("The tile function gave null at every level, so there is no coarser tile to use.");
        }
        const { asWindows, upsampleAsync } = await import(/* webpackChunkName: "grid" */ "../levels/grid.js");
        const bounds = this.levelBox(level + 1);
        const readAsync = asWindows(async (window) =>
            level < this.topLevel
                ? this.readAsync(level + 1, window, signal)
                : copyBox(
                      await this.askAsync(level + 1, bounds, signal),
                      bounds,
                      createSamples(kind, window.cellCount),
                      window,
                  ),
        );
        return upsampleAsync(kind, box, { bounds, readAsync, hasAreas: kind !== "heights" }, signal);
    }

    private toSamples(values: ArrayLike<number>, box: Box): Samples {
        const { channels, tileSize, kind } = this;
        if (values?.length !== tileSize * tileSize * channels) {
            const received = values?.length ?? show(values);
            throw new RangeError(
                `A tile must be null or have size² × channels = ${tileSize * tileSize * channels} numbers, but it has ${received}.`,
            );
        }
        const stride = channelCount(kind);
        const samples = createSamples(kind, box.cellCount);
        const target = kind === "imagery" ? new Uint8ClampedArray(samples.buffer).fill(255) : samples;
        const [columns, rows] = [box.size(0), box.size(1)];
        for (let row = 0, to = 0; row < rows; row++) {
            for (let column = 0, from = row * tileSize * channels; column < columns; column++, to += stride) {
                for (let channel = 0; channel < channels; channel++) {
                    const value = values[from++];
                    if (typeof value !== "number" || !(value > -3.4e38 && value < 3.4e38)) {
                        throw new RangeError(`A tile's samples must be finite numbers, but one is ${show(value)}.`);
                    }
                    target[to + channel] = value;
                }
            }
        }
        return samples;
    }
}

/**
 * A source from your own generator or service, with the library's cache, queue and retries.
 * @param getTile Gives `size`² samples, x fastest and lowest z first, or null to use the next coarser level there.
 * If it throws, the error is reported once and the tile is asked for again later.
 */
export function CreateSourceFromTiles(
    getTile: (request: ITileRequest) => Promise<ArrayLike<number> | null> | ArrayLike<number> | null,
    options: ITileSourceOptions = {},
): ITileSource {
    return new UserTileSource(getTile, checkOptions(options));
}
