import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Box } from "../core/box.js";
import { check } from "../core/checks.js";
import type { EditedHeights } from "../core/edits/editedHeights.js";
import { HeightQuery } from "../core/heightQuery.js";
import type { LayerCover } from "../core/layers/layerCover.js";
import { withBoxLoadedAsync } from "../core/loadBox.js";
import { ClipmapManager } from "../runtime/clipmapManager.js";
import type { TextureClipmap } from "../runtime/textureClipmap.js";
import type { WorldFrame } from "../runtime/worldFrame.js";

const noArguments = [] as const;

/** A terrain's surface on the CPU, in world space: what queries, picks, brushes and colliders share. */
export class Ground {
    public readonly query: HeightQuery;
    public readonly scene: Scene;
    /** The layers that cover the ground, if it has any. */
    public cover: LayerCover | null = null;
    private readonly lastFrame: WorldFrame;
    private readonly spot = new Float64Array(3);
    private readonly noHeight = null;
    private readonly owned = new Set<() => void>();

    /** @param signal aborted when the terrain is disposed */
    public constructor(
        public readonly surface: EditedHeights,
        clipmap: TextureClipmap,
        public readonly signal: AbortSignal,
    ) {
        this.query = new HeightQuery(surface, clipmap._stack.layout.levelCount, (error) =>
            clipmap._reportThrown(error),
        );
        this.scene = clipmap.getScene();
        this.lastFrame = clipmap._frame;
        signal.addEventListener("abort", () =>
            this.owned.forEach((release) => this.owned.delete(release) && release()),
        );
    }

    public get frame(): WorldFrame {
        return this.lastFrame.refresh();
    }

    public heightAt(x: number, z: number): number | null {
        // V8 boxes the numbers of any call that it does not inline. The spread keeps `drop` out of this method, which is
        // then small enough to be inlined. A literal `null` would box the height even where it is never returned.
        const { spot } = this;
        spot[0] = x;
        spot[2] = z;
        return this.drop(...noArguments) ? spot[1] : this.noHeight;
    }

    /** The upward normal of the triangle that the query last found. */
    public normalToRef(result = new Vector3()): Vector3 {
        const { unit } = this.lastFrame;
        const { slopeX, slopeY } = this.query;
        return result.set(0 - (slopeX * unit[1]) / unit[0], 1, 0 - (slopeY * unit[1]) / unit[2]).normalize();
    }

    /** The samples of all the cells that lie within `radius` of a point, along either axis. */
    public boxToRef(x: number, z: number, radius: number, result: Box): Box {
        const { frame, query } = this;
        const point = frame.toSamples(x, z, query.point);
        for (let axis = 0; axis < 2; axis++) {
            const reach = radius / Math.abs(frame.unit[2 * axis]);
            // Some slack, so that a point on the last sample gets the cell before it.
            result.min[axis] = Math.max(Math.floor(point[axis] - reach - 1e-6), query.first);
            result.max[axis] = Math.min(Math.floor(point[axis] + reach + 1e-6) + 1, query.last[axis]) + 1;
        }
        return Number.isFinite(x + z) && result.size(0) > 1 && result.size(1) > 1 ? result : result.clear();
    }

    /** Calls `use` once a box of the finest level is at hand: at once, if it is now. */
    public withBoxAsync<T>(box: Box, use: () => T): Promise<T> {
        return withBoxLoadedAsync(this.surface, 0, box, this.signal, use, (error) =>
            ClipmapManager.Get(this.scene)._report(error),
        );
    }

    /** Calls `use` once the edits called so far have reached a point, and its finest heights are at hand. */
    public async withPointAsync<T>(x: number, z: number, use: () => T): Promise<T> {
        let cell = this.cellAt(x, z);
        if (this.surface.willChange(cell)) {
            await this.surface.whenChangedAsync(cell, this.signal);
            // The terrain may have moved.
            cell = this.cellAt(x, z);
        }
        return this.withBoxAsync(cell, () => {
            // If the source's function throws, this rejects, where the query itself would find no ground.
            this.surface.read(0, cell, this.query.corners);
            return use();
        });
    }

    /** Gives a function that calls `release` once: when it is called, or else when the terrain is disposed. */
    public own(release: () => void): () => void {
        this.signal.throwIfAborted();
        this.owned.add(release);
        return () => void (this.owned.delete(release) && release());
    }

    private cellAt(x: number, z: number): Box {
        const { frame, query } = this;
        frame.toSamples(x, z, query.point);
        return query.isInside ? query.cellToRef(0, new Box()) : new Box();
    }

    /** Puts `spot` on the ground, and says whether there is any. */
    private drop(): boolean {
        const { frame, query, spot } = this;
        frame.toSamples(spot[0], spot[2], query.point);
        const isFound = query.find();
        spot[1] = frame.origin[1] + query.height * frame.unit[1];
        return isFound;
    }
}

export function groundOf(terrain: { readonly _ground: Ground }, argument = "The first argument"): Ground {
    check(terrain?._ground instanceof Ground, argument, "a ClipmapTerrain", terrain);
    terrain._ground.signal.throwIfAborted();
    return terrain._ground;
}
