import type { Scene } from "@babylonjs/core/scene.js";
import { clamp } from "../../core/clamp.js";
import type { IBand } from "./band.js";

/** What one pass draws of a level of detail: those of the instances in `listed` that are from `near` to `far`. */
export interface IDrawnBand {
    listed: IBand;
    near: number;
    far: number;
}

/** The distances at which each of a scatter's levels of detail is drawn, in pictures and in shadow maps. */
export class LevelBands {
    private readonly inPictures: IDrawnBand[];
    /** For each level, as if it had no finer ones. */
    private readonly fromFocus: IBand[];
    private readonly cast: IDrawnBand;

    /**
     * @param bands finest first
     * @param shadowLod the finest level that casts shadows
     * @param cardShare the share of the last level's distance from which it casts them in the present pass
     */
    public constructor(
        bands: readonly IBand[],
        private readonly shadowLod: number,
        private readonly cardShare: () => number,
    ) {
        this.inPictures = bands.map((listed) => ({ listed, near: listed.near, far: listed.far }));
        this.fromFocus = bands.map((band) => (band.near > 0 ? { ...band, near: 0 } : band));
        this.cast = { ...this.inPictures[0] };
    }

    /** The result holds until the next call. `null` draws nothing. */
    public inPass(level: number, isShadow: boolean): IDrawnBand | null {
        const { inPictures, shadowLod, cast } = this;
        if (!isShadow || level < shadowLod) {
            return isShadow ? null : inPictures[level];
        }
        const last = inPictures.length - 1;
        const share = this.cardShare();
        const lastFrom = share * inPictures[last].near;
        const { listed, near, far } = inPictures[level];
        cast.listed = level === shadowLod || (level === last && share < 1) ? this.fromFocus[level] : listed;
        cast.near = level === shadowLod ? 0 : Math.min(near, lastFrom);
        cast.far = level === last ? far : Math.min(far, lastFrom);
        return cast.near < cast.far ? cast : null;
    }
}

/**
 * A shadow map whose texels are twice an impostor's cannot tell it from its mesh, and needs no mesh. Between once and twice,
 * impostors come nearer by degrees, so nothing pops as a cascade grows.
 * @param cardTexel the size of the largest impostor's texels, in world units
 */
export function cardShareInShadowMap(scene: Scene, cardTexel: number): number {
    const engine = scene.getEngine();
    const { m } = scene.getProjectionMatrix();
    const perUnit = Math.max(Math.abs(m[0]) * engine.getRenderWidth(), Math.abs(m[5]) * engine.getRenderHeight()) / 2;
    // Texels are fine near a point light or a spotlight.
    return m[11] === 0 ? clamp(2 - 1 / (perUnit * cardTexel), 0, 1) : 1;
}
